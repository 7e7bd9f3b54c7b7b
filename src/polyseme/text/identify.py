"""Which language a text is in."""

from polyseme.errors import InputError
from polyseme.lexicon.languages import language_code
from polyseme.lexicon.store import Lexicon


class Identifier:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def language(self, text: str) -> str | None:
        if not any(map(str.isalpha, text)):
            return None
        import py3langid

        code = language_code(py3langid.classify(text[:2000])[0])
        if code not in self._lexicon.languages:
            raise InputError("Can't tell the language of the text. Name it with --lang.")
        return code
