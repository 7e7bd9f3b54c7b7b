"""How much of the dictionary is written, beside what is planned."""

from collections.abc import Iterator

from lexicography.files import FIRST_TIER, LANGUAGES, Editor
from lexicography.lists import WorkLists, wordnet_senses
from polyseme.lexicon.store import Lexicon


def table(dictionary: Editor, lexicon: Lexicon, lists: WorkLists) -> Iterator[str]:
    """In Markdown."""
    rows = dictionary.senses()
    written = {row[:2] for row in rows if row.sentences}
    planned = {
        (word, lexicon.synset_ids[synset])
        for _, word in lexicon.words("en")
        if lists.is_listed(word)
        for synset in wordnet_senses(lexicon, word)
    }
    yield "| English | written | planned |\n|---|--:|--:|"
    for name, count, goal in (
        ("senses of common words, with sentences", len(written & planned), len(planned)),
        ("their sentences", sum(len(row.sentences) for row in rows), 80_000),
        ("modern senses", len(dictionary.modern()), 1500),
        ("multiwords", len({row.multiword for row in dictionary.multiwords()}), 1500),
        ("names", len(dictionary.names()), 800),
    ):
        yield f"| {name} | {count:,} | {goal:,} |"
    yield "\n| language | entries | aligned meanings | sentences | sentences planned |\n|---|--:|--:|--:|--:|"
    for lang in dictionary.languages():
        aligned = sum(bool(row.values) for row in dictionary.synsets(lang))
        counts = (len(dictionary.entries(lang)), aligned, len(list(dictionary.sentences(lang))))
        cells = (f"{count:,}" for count in (*counts, 6000 if lang in FIRST_TIER else 1000))
        yield f"| {lang} | {' | '.join(cells)} |"
    if missing := sorted(set(LANGUAGES) - set(dictionary.languages())):
        yield f"\nNo entries yet: {' '.join(missing)}."
