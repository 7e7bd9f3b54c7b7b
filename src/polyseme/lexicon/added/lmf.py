"""Reads WN-LMF 1.0 to 1.4 as a stream. `wn.lmf.load` would hold the whole file, and rejects a BOM."""

from collections.abc import Iterable
from pathlib import Path

from polyseme.lexicon.added.draft import DEFAULT_POS, ILI, MAX_TEXT_CHARS, Draft
from polyseme.storage.cells import BadValue, count_of
from polyseme.storage.markup import XmlReader, declared_texts

_POS = {"n": "n", "v": "v", "a": "a", "s": "a", "r": "r", "": DEFAULT_POS}


class Wordnets:
    """What outlasts a file: an extension names its base's entries and senses, and any relation may look ahead."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.lemmas: dict[str, str] = {}
        """By the id of the entry."""
        self.senses: dict[str, int] = {}
        """The concept of each sense."""
        self.lemma_pos: dict[int, str] = {}
        self.relations: list[tuple[str, str]] = []
        self.borrowed: list[tuple[str, int, str, int]] = []
        """An extension's senses of its base's entries: entry, concept, language and count."""

    def finish(self) -> None:
        draft = self.draft
        for entry, concept, lang, count in self.borrowed:
            if entry in self.lemmas:
                draft.add_lemma(concept, lang, self.lemmas[entry], count)
            else:
                draft.ignored["senses of entries in a base lexicon that isn't among the files"] += 1
        for ends in self.relations:
            draft.add_edge(*(self.senses[id] if id in self.senses else draft.number(id) for id in ends))
        for concept, pos in self.lemma_pos.items():
            if draft.pos.get(concept) == DEFAULT_POS:
                draft.define(concept, pos)


def read_lmf(paths: Iterable[Path], encoding: str | None, draft: Draft) -> None:
    wordnets = Wordnets(draft)
    for path in paths:
        _File(str(path), wordnets).read(declared_texts(path, encoding, str(path)))
    wordnets.finish()


class _File(XmlReader):
    def __init__(self, name: str, wordnets: Wordnets) -> None:
        super().__init__(name)
        self._wordnets, self._draft = wordnets, wordnets.draft
        self._lang = self._entry = self._pos = self._sense = self._text_lang = ""
        self._concept = self._count = self._size = 0
        self._within = ""
        """The tag of the open sense or synset."""
        self._text: list[str] | None = None
        self._lemma: str | None = None

    def read(self, texts: Iterable[str]) -> None:
        try:
            for text in texts:
                self.parse(text)
            self.parse("", final=True)
        except BadValue as error:
            raise self._error(str(error)) from None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        def needed(name: str) -> str:
            if not (value := attributes.get(name, "").strip()):
                raise BadValue(f"<{tag}> has no {name}, which WN-LMF requires. Add it.")
            return value

        draft = self._draft
        if self.depth == 1 and tag != "LexicalResource":
            raise BadValue(f"the root is <{tag}>, so this is not WN-LMF, whose root is <LexicalResource>.")
        match tag:
            case "SynsetRelation" if self._within.endswith("Synset"):
                draft.add_edge(self._concept, draft.number(needed("target")))
            case "SenseRelation" if self._within.endswith("Sense"):
                self._wordnets.relations.append((self._sense, needed("target")))
            case "LexicalEntry" | "ExternalLexicalEntry":
                self._entry, self._lemma, self._pos = attributes.get("id", ""), None, ""
            case "Lemma":
                self._lemma = self._wordnets.lemmas[self._entry] = attributes.get("writtenForm", "")
                self._pos = attributes.get("partOfSpeech", "").strip()
            case "Sense":
                self._within, self._sense, self._count = tag, needed("id"), 0
                self._concept = self._wordnets.senses[self._sense] = draft.number(needed("synset"))
                if self._pos and self._pos in _POS:
                    self._wordnets.lemma_pos.setdefault(self._concept, _POS[self._pos])
            case "ExternalSense":
                self._within, self._sense = tag, needed("id")
            case "Synset" | "ExternalSynset":
                self._within, self._concept = tag, draft.number(needed("id"))
                if tag == "Synset":
                    self._define(attributes)
            case "Definition" | "Example" | "Count" if self._within not in ("", "ExternalSense"):
                self._text, self._size, self._text_lang = [], 0, attributes.get("language") or self._lang
            case "Lexicon" | "LexiconExtension":
                self._lang = draft.code(attributes.get("language", "").strip())
                names = {"title": "label", "url": "url", "licence": "license", "citation": "citation"}
                draft.describe(**{ours: attributes.get(theirs, "") for ours, theirs in names.items()})

    def characters(self, text: str) -> None:
        if self._text is not None:
            self._text.append(text)
            self._size += len(text)
            if self._size > MAX_TEXT_CHARS:
                raise BadValue(f"a text is over the limit of {MAX_TEXT_CHARS:,} characters. Shorten it.")

    def end(self, tag: str) -> None:
        if tag in ("Definition", "Example", "Count") and self._text is not None:
            text, self._text = "".join(self._text), None
            if tag == "Count":
                self._count += count_of(text.strip())
            else:
                add = self._draft.add_definition if tag == "Definition" else self._draft.add_example
                add(self._concept, self._text_lang, text)
        elif tag == self._within:
            self._within = ""
            if tag == "Sense" and self._lemma is None:
                self._wordnets.borrowed.append((self._entry, self._concept, self._lang, self._count))
            elif tag == "Sense":
                self._draft.add_lemma(self._concept, self._lang, self._lemma or "", self._count)

    def _define(self, attributes: dict[str, str]) -> None:
        draft, concept = self._draft, self._concept
        if concept in draft.private:
            draft.repeated_concepts += 1
            return
        draft.private.add(concept)
        # An empty ILI says that there is none, and `in` that one is proposed.
        if ILI.fullmatch(ili := attributes.get("ili", "").strip()):
            draft.link(concept, ili)
        if (pos := attributes.get("partOfSpeech", "").strip()) in _POS:
            draft.define(concept, _POS[pos])
        elif concept not in draft.links:
            draft.ignored["synsets that are no noun, verb, adjective or adverb"] += 1
        if lexfile := attributes.get("lexfile"):
            draft.supersenses[concept] = lexfile
