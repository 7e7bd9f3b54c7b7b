"""The sizes beyond which input is refused, so that a wrong file fails at once and memory stays bounded."""

from polyseme.errors import InputError

MAX_DOCUMENT_CHARS = 10_000_000
MAX_DOCUMENT_LINES = 1_000_000
MAX_SENTENCE_PARTS = 100_000
"""Lines of CoNLL-U, or tokens of XML. Far more would take seconds to parse before their characters ran out."""
MAX_LINE_CHARS = 100_000_000
"""A line of JSON Lines holds a document with its escapes and, when it is our own output, its words."""
MAX_MARKED_UP_CHARS = 10_000_000
"""Of a Markdown or subtitle file, which is read whole."""
MAX_JSON_DEPTH = 100
MAX_XML_DEPTH = 32
MAX_XML_MARKUP_CHARS = 1_000_000
"""Of one tag or comment. Expat scans an unfinished one again with every piece that it is fed."""


def over_limit(
    where: str, what: str, limit: int, unit: str, remedy: str = "Split it into several."
) -> InputError:
    return InputError(f"{where}: the {what} is over the limit of {limit:,} {unit}. {remedy}")


def document_too_long(where: str, remedy: str = "Split it into several.") -> InputError:
    return over_limit(where, "document", MAX_DOCUMENT_CHARS, "characters", remedy)
