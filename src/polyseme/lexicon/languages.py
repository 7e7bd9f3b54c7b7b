"""One code for each language, however it is spelled."""

MAIN_LANGUAGES = (
    "ar", "bg", "ca", "cs", "da", "de", "el", "en", "es", "eu", "fi", "fr", "gl", "hi", "hr", "hu", "id", "it",
    "ja", "ko", "lt", "ms", "nb", "nl", "pl", "pt", "ro", "ru", "sk", "sl", "sv", "th", "tr", "uk", "vi", "zh",
)  # fmt: skip
"""Those with rules of their own, and words for everyday text in the default lexicon."""

# The wordnets are Bokmål, and Wiktionary files Croatian under Serbo-Croatian.
_FILED_UNDER = {"no": "nb", "hbs": "hr", "sh": "hr", "sr": "hr", "bs": "hr", "cnr": "hr"}
_OWN_NAMES = ("sr", "bs", "cnr")
"""Their words are filed with Croatian's, but a result keeps their code."""


def reported_code(tag: str, code: str) -> str:
    """What a result calls the language `tag`, which the lexicon files under `code`."""
    if code != "hr" or tag == code:
        return code
    import langcodes

    own = langcodes.Language.get(tag.strip()).language
    return own if own in _OWN_NAMES and tag.strip().lower() not in ("sh", "hbs") else code


def language_name(code: str) -> str:
    import langcodes

    return langcodes.Language.get(code).display_name()


def language_code(tag: str) -> str | None:
    """`pt` for `PT`, `pt-BR` or `por`. None for what is no language tag."""
    tag = tag.strip().lower()
    if tag in MAIN_LANGUAGES:
        return tag
    if tag in _FILED_UNDER:
        return _FILED_UNDER[tag]
    import langcodes

    try:
        language = langcodes.Language.get(tag).prefer_macrolanguage()
    except ValueError:
        return None
    code = language.language if language.is_valid() else None
    return _FILED_UNDER.get(code, code) if code else None
