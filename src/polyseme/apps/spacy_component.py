"""The `polyseme` factory for spaCy. spaCy imports this for every pipeline, so the tagger is imported late."""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

from spacy.attrs import IDX
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup, Token
from spacy.util import minibatch

import polyseme
from polyseme.document import Document, Passage
from polyseme.word import Sense

if TYPE_CHECKING:
    from polyseme.tagger import Tagger

# Only plain data, or `Doc.to_bytes` fails, and with it `n_process` and `DocBin`.
_STORED = ("synset", "sense_score", "sense_guessed", "sense_fields", "sense_candidates")
_MULTILINGUAL = ("xx", "mul")


def register_extensions() -> None:
    """Adding the component does this. Call it to read saved documents without one."""
    for name in _STORED:
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)
    if not Token.has_extension("sense"):
        Token.set_extension("sense", getter=_sense)


def _sense(token: Token) -> Sense | None:
    fields = token._.sense_fields
    return Sense(*fields) if fields else None


@Language.factory(
    "polyseme",
    assigns=["doc.spans", *(f"token._.{name}" for name in _STORED)],
    default_config={"lang": None, "method": None, "top": 0, "spans_key": "polyseme", "options": {}},
)
def make_component(
    nlp: Language,
    name: str,
    lang: str | None,
    method: str | None,
    top: int,
    spans_key: str,
    options: dict[str, Any],
) -> "Component":
    """`options` holds any other arguments of `Tagger`."""
    lang = lang or (None if nlp.lang in _MULTILINGUAL else nlp.lang)
    return Component({"lang": lang, "method": method, "top": top, **options}, spans_key)


class Words(SpanGroup):
    """A span group that follows its characters. spaCy's keeps tokens' numbers, which retokenising makes wrong."""

    def __init__(self, doc: Doc, name: str, attrs: dict[str, Any], spans: list[Span]) -> None:
        super().__init__(doc, name=name, attrs=attrs, spans=spans)
        self._size, self._placed = len(doc), [(s.start_char, s.end_char, s.label, s.kb_id) for s in spans]

    def __getitem__(self, place: int) -> Span:
        self._follow()
        return super().__getitem__(place)

    def __iter__(self) -> Iterator[Span]:
        return (self[place] for place in range(len(self)))

    def to_bytes(self) -> bytes:
        self._follow()
        return super().to_bytes()

    def _follow(self) -> None:
        doc = self.doc
        if len(doc) != self._size and len(self) == len(self._placed):
            self._size = len(doc)
            for place, (start, end, label, id) in enumerate(self._placed):
                self[place] = doc.char_span(start, end, label, id, alignment_mode="expand")  # type: ignore[index]


class Component:
    def __init__(self, arguments: dict[str, Any], spans_key: str) -> None:
        register_extensions()
        self._arguments = arguments
        self._spans_key = spans_key
        self._taggers = {os.getpid(): polyseme.Tagger(**arguments)}

    @property
    def tagger(self) -> "Tagger":
        # `n_process` may fork, and an encoder's threads don't survive that. The parent's tagger is kept,
        # because freeing it would wait for those threads.
        if (process := os.getpid()) not in self._taggers:
            self._taggers[process] = polyseme.Tagger(**self._arguments)
        return self._taggers[process]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._arguments, self._spans_key)

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self.tagger.tag(self.passage(doc)))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            yield from map(self._annotate, docs, self.tagger.tag_many(map(self.passage, docs)))

    def passage(self, doc: Doc) -> Passage:
        """What the tagger is given: the pipeline's analysis, or else the bare text, which it splits better."""
        text = doc.text
        if not (doc.has_annotation("POS") or doc.has_annotation("LEMMA")):
            return Passage(text)
        tokens = [polyseme.Token(t.idx, t.idx + len(t), t.lemma_ or None, t.pos_ or None) for t in doc]
        if doc.has_annotation("SENT_START"):
            return Passage(text, sentences=tuple(tuple(tokens[s.start : s.end]) for s in doc.sents))
        from polyseme.text.splitting import sentence_ends

        ends = list(sentence_ends(text, self.tagger.lang or "en"))
        runs = groupby(tokens, lambda token: bisect_right(ends, token.start))
        return Passage(text, sentences=tuple(tuple(run) for _, run in runs))

    def _annotate(self, doc: Doc, document: Document) -> Doc:
        if self._spans_key in doc.spans:
            for token in doc:
                for name in _STORED:
                    token._.set(name, None)
        starts = doc.to_array(IDX).tolist()

        def covering(start: int, end: int) -> range:
            return range(bisect_right(starts, start) - 1, bisect_left(starts, end))

        spans = []
        # A token may hold several words, as `water-resistant` can. The longest gives it its sense.
        held = [0] * len(starts)
        for word in document.words:
            if not (sense := word.sense):
                continue
            head = covering(word.start, word.end)
            spans.append(Span(doc, head.start, head.stop, label=word.pos or "", kb_id=sense.id))
            for place in [at for part in word.spans for at in covering(*part)] or head:
                if len(word.text) > held[place]:
                    held[place] = len(word.text)
                    fields = doc[place]._
                    fields.synset, fields.sense_score, fields.sense_fields = sense.id, word.score, (*sense,)
                    fields.sense_guessed = word.guessed
                    if word.candidates:
                        fields.sense_candidates = {c.sense.id: c.score for c in word.candidates}
        doc.spans[self._spans_key] = Words(doc, self._spans_key, {"signature": document.signature}, spans)
        return doc
