"""One code for each language, however it is spelled."""

MAIN_LANGUAGES = (
    "ar", "bg", "ca", "cs", "da", "de", "el", "en", "es", "eu", "fi", "fr", "gl", "hr", "id",
    "it", "ja", "lt", "ms", "nb", "nl", "pl", "pt", "ro", "ru", "sk", "sl", "sv", "th", "zh",
)  # fmt: skip
"""Those with over 10,000 synsets in the default lexicon."""

# The wordnets are Bokmål, and Wiktionary files Croatian under Serbo-Croatian.
_FILED_UNDER = {"no": "nb", "hbs": "hr", "sh": "hr"}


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
