"""Where sentences and written words start and end."""

from collections.abc import Iterator

import regex

from polyseme.lexicon.grammar import Grammar

LONGEST_SENTENCE = 200
"""In words. Some methods take time quadratic in this."""
LONGEST_WORD = 100
"""In characters. Nothing longer is looked up or cached."""

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰﾞﾟ]"
ADDRESS = regex.compile(
    r"""(?:(?:https?|ftp|file)://|www\.|mailto:)[^\s<>"\u3000-\u9fff\uff00-\uffef]*[A-Za-z0-9/=]"""
    r"|[A-Za-z0-9][A-Za-z0-9._+-]{0,63}+@(?:[A-Za-z0-9-]{1,63}+\.){1,8}[A-Za-z]{2,24}"
    r"|(?:[A-Za-z0-9-]{1,63}+\.){1,4}(?:com|org|net|edu|gov|io)\b(?:/[!-~]*[A-Za-z0-9/=])?"
)
LINE_END_HYPHEN = regex.compile(r"[-‐\u00ad][ \t]*+(?:\r\n?|\n)[ \t]*+")
FURIGANA = regex.compile(
    r"(?<=\p{Han})(?:[(（]\p{Hiragana}{1,12}[)）]|《[\p{Hiragana}\p{Katakana}ー]{1,20}》)"
)
MARKUP = regex.compile(
    r"""</?[A-Za-z][A-Za-z0-9:.-]{0,40}+(?:\s++[\w:-]++\s*+=\s*+(?:"[^"<>]{0,2000}+"|'[^'<>]{0,2000}+'|[^\s<>"']++))"""
    r"{0,40}+\s*+/?>|&(?:[A-Za-z][A-Za-z0-9]{1,30}+|#[0-9]{1,7}+|#[xX][0-9A-Fa-f]{1,6}+);|\{\\[a-z][^{}\s]{0,80}+\}"
)
"""HTML's tags and entities, and subtitles' overrides. In plain text they are no words."""
_ACCENTED_ENTITY = r"&[A-Za-z](?:acute|grave|uml|circ|tilde|cedil|ring|slash|caron|zlig);"
_BLANK_LINE = regex.compile(r"\n[^\S\n]*+\n|\r[^\S\r\n]*+\r|[\f\u2029]")
_TERMINATOR = regex.compile(r"[\p{Sentence_Terminal}…;]")
_UNREADABLE = regex.compile(r"[\r\n\ud800-\udfff]")
_WINDOW = 4000


def word_pattern(grammar: Grammar) -> regex.Pattern[str]:
    """One word, or with a segmenter one run of letters. Hyphens part words; multiwords rejoin them."""
    # U+2139 is a letter to Unicode and an emoji to everyone else; U+02BC is a letter used as an apostrophe.
    excluded = rf"[ℹʼ{UNSPACED if grammar.segmenter else ''}]"
    letter = rf"[[\p{{L}}\p{{Nd}}]--{excluded}]"
    inner = rf"[[\p{{L}}\p{{Nd}}\p{{M}}\u00ad\u200c\u200d\u2060·]--{excluded}--[\ufe0f\u20e3]]"
    run = rf"{letter}{inner}*+(?:{_ACCENTED_ENTITY}{inner}*+)*+"
    clitic = r"['’ʼ](?i:s|re|ve|ll|d|m)\b"
    word = {
        "elision": rf"{run}(?:['’ʼ](?=\p{{L}})|(?<=\b\p{{L}}|qu|ll)['’ʼ](?= \p{{L}}))?",
        "clitic": rf"{run}(?:(?!{clitic})['’ʼ]{run}){{0,3}}|(?<=[\p{{L}}\p{{N}}.]){clitic}",
        "": rf"{run}(?:['’ʼ]{run}){{0,3}}",
    }[grammar.apostrophe]
    word = word.replace("['’ʼ]", "['’ʼ´`]")
    if grammar.gender_marks:
        word = rf"{letter}[{inner}--·]*+(?:{grammar.gender_marks})|{word}"
    if grammar.apostrophe == "clitic":
        word = rf"(?<=\s)['’‘]n['’](?=\s)|{word}"
    choices = [
        rf"(?=[<&{{])(?P<markup>{MARKUP.pattern})",
        rf"(?=[A-Za-z0-9_+-]{{1,64}}+[.:@][^\s])(?:{ADDRESS.pattern})",
        r"(?:\p{LC}\.){2,8}",
        r"\d++(?:[.,:]\d++){1,8}",
        word,
    ]
    if grammar.segmenter:
        unspaced = rf"[{UNSPACED}&&[\p{{L}}\p{{N}}]]"
        choices.append(rf"{unspaced}(?:[{unspaced}\p{{M}}]|{FURIGANA.pattern}){{0,1000}}+")
    return regex.compile("|".join(choices), regex.V1)


def sentence_ends(text: str, lang: str) -> Iterator[int]:
    """Ascending offsets, the last of which is the text's length."""
    start = 0
    for blank in _BLANK_LINE.finditer(text):
        yield from _ends_in_paragraph(text, start, blank.start(), lang)
        yield (start := blank.end())
    yield from _ends_in_paragraph(text, start, len(text), lang)
    yield len(text)


def _ends_in_paragraph(text: str, start: int, end: int, lang: str) -> Iterator[int]:
    import sentencex

    # The library sees a window at a time, which bounds what its search for paired quotes can cost.
    while start < end:
        stop = min(start + _WINDOW, end)
        ends = []
        if _TERMINATOR.search(text, start, stop - 1):
            window = _UNREADABLE.sub(" ", text[start:stop])
            ends = [start + found["end_index"] for found in sentencex.get_sentence_boundaries(lang, window)]
        # The last sentence may go on beyond the window.
        yield from ends[:-1]
        if stop == end:
            return
        start = max(ends[-2] if len(ends) > 1 else 0, start + _WINDOW // 2)
