"""The XML of Raganato, Camacho-Collados and Navigli (2017): `corpus > text > sentence > wf | instance`."""

from collections.abc import Iterator

from polyseme.document import Passage, Target, Token
from polyseme.formats.entry import Entry
from polyseme.limits import MAX_DOCUMENT_CHARS, MAX_SENTENCE_PARTS, document_too_long, over_limit
from polyseme.storage.decoding import Source, name_of
from polyseme.storage.markup import XmlReader, declared_texts

PART_CHARS = 2_000_000
"""A `<text>` is cut between sentences once it has this many, since some corpora are all one."""

# The English sets use the 2012 universal tagset, which names three tags differently.
_UPOS = {".": "PUNCT", "CONJ": "CCONJ", "PRT": "PART"}
_PARENT = {"corpus": None, "text": "corpus", "sentence": "text", "wf": "sentence", "instance": "sentence"}


def read(source: Source, encoding: str | None = None) -> Iterator[Passage]:
    """One passage for each `<text>` or part of one, with every token in `sentences` and the instances as `targets`."""
    return (entry.passage for entry in salvage(source, encoding))


def salvage(source: Source, encoding: str | None = None, name: str | None = None) -> Iterator[Entry]:
    """XML can't go on after a fault, so this raises it."""
    name = name or name_of(source)
    corpus = _Corpus(name)
    for text in declared_texts(source, encoding, name):
        yield from corpus.feed(text)
    yield from corpus.feed("", final=True)


class _Corpus(XmlReader):
    """Builds passages from Expat's events, so that no tree is kept and every error has a line."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._blank = True
        self._open: list[str] = []
        self._lang: str | None = None
        self._ids: set[str] = set()
        self._done: list[Entry] = []
        self._tokens: list[Token] = []
        self._word: dict[str, str] | None = None
        self._form: list[str] = []
        self._break = ""
        self._begin_text({})

    def feed(self, text: str, final: bool = False) -> list[Entry]:
        self._blank = self._blank and not text.strip()
        if self._blank and final:
            return []
        self.parse(text, final)
        done, self._done = self._done, []
        return done

    def _begin_text(self, attributes: dict[str, str]) -> None:
        self._id = attributes.get("id")
        self._text_lang = attributes.get("lang") or self._lang
        self._begin_part()

    def _begin_part(self) -> None:
        self._line = self._parser.CurrentLineNumber
        self._pieces: list[str] = []
        self._size = self._form_size = 0
        self._sentences: list[tuple[Token, ...]] = []
        self._targets: list[Target] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        parent = self._open[-1] if self._open else None
        if parent and tag not in _PARENT:
            return  # other markup, such as paragraphs, is looked through
        if _PARENT.get(tag, "") != parent:
            raise self._error(
                f"<{tag}> is out of place. Raganato XML nests corpus > text > sentence > wf or instance."
            )
        self._open.append(tag)
        if parent == "sentence":
            self._word, self._form, self._form_size = attributes, [], 0
        elif tag == "sentence":
            if self._size >= PART_CHARS:
                self._end_part()
                self._begin_part()
            # One that names its own source doesn't follow from the last, so it begins a section.
            self._break = "\n\n\n" if "source" in attributes else "\n\n"
        elif tag == "text":
            self._begin_text(attributes)
        elif tag == "corpus":
            self._lang = attributes.get("lang", "").strip() or None

    def characters(self, text: str) -> None:
        if self._word is not None:
            self._form.append(text)
            self._form_size += len(text)
            if self._size + self._form_size > MAX_DOCUMENT_CHARS:
                raise document_too_long(self._where(), "Split its sentence into several.")
        elif self._open and not text.isspace() and (self._open[-1] != "corpus" or self.depth == 1):
            raise self._error(
                f"{text.strip()[:40]!r} is outside any <wf> or <instance>. Put each token in one, inside a "
                "<sentence>, or give the text as a plain file."
            )

    def end(self, tag: str) -> None:
        if tag not in _PARENT:
            return
        self._open.pop()
        if self._word is not None:
            self._add_token(self._word, tag == "instance")
            self._word = None
        elif tag == "sentence" and self._tokens:
            self._sentences.append(tuple(self._tokens))
            self._tokens.clear()
        elif tag == "text":
            self._end_part()

    def _end_part(self) -> None:
        text = "".join(self._pieces)
        passage = Passage(text, self._id, self._text_lang, tuple(self._targets), tuple(self._sentences))
        self._done.append(Entry(passage, self._line))

    def _add_token(self, attributes: dict[str, str], is_instance: bool) -> None:
        lemma = attributes.get("lemma", "").strip() or None
        form = " ".join("".join(self._form).split()) or lemma
        if not form:
            if is_instance:
                raise self._error("the <instance> has neither text nor a lemma.")
            return
        pos = attributes.get("pos", "").strip().upper()
        gap = " " if self._tokens else self._break if self._sentences else ""
        start = self._size + len(gap)
        self._size = start + len(form)
        self._pieces.append(gap + form)
        token = Token(start, self._size, lemma, _UPOS.get(pos, pos) or None)
        self._tokens.append(token)
        if len(self._tokens) > MAX_SENTENCE_PARTS:
            raise over_limit(self._where(), "sentence", MAX_SENTENCE_PARTS, "tokens")
        if is_instance:
            instance = attributes.get("id", "").strip()
            if not instance:
                raise self._error(f"the <instance> {form!r} has no id.")
            if instance in self._ids:
                raise self._error(f"the id {instance!r} is used twice, so its answers would be merged.")
            self._ids.add(instance)
            self._targets.append(Target(*token, id=instance))
