import pytest

from polyseme import add_lexicon
from polyseme.lexicon.builder import Builder
from polyseme.lexicon.default import compiled_path, open_lexicon
from polyseme.lexicon.store import Edge, Source
from polyseme.storage import bundle

SYNSETS = {
    "00000010-n": ("river", "a stream of water"),
    "00000020-n": ("bank", "a firm that keeps money"),
    "00000030-n": ("money", "what one pays with"),
    "00000040-v": ("pay", "give money"),
    "00000050-a": ("damp", "slightly wet"),
}
"""Their ILIs are `i1` to `i5`."""


@pytest.fixture
def compile_default(tmp_path):
    """Puts a miniature in the default lexicon's place, with its synsets in this order."""

    def compile_default(order=tuple(SYNSETS)):
        builder = Builder()
        source = builder.add_source(Source("toy", "Toy", "", "", ""))
        for id in order:
            lemma, definition = SYNSETS[id]
            builder.add_entry("en", lemma, builder.add_synset(id, id[-1], "", definition), source, 2)
        builder.add_entry("de", "Geld", builder.find_synset("00000030-n"), source)
        builder.add_edges(
            Edge.POINTER, [(builder.find_synset("00000020-n"), builder.find_synset("00000030-n"))]
        )
        (tmp_path / "home" / "cache").mkdir(parents=True, exist_ok=True)
        bundle.save(compiled_path(tmp_path / "home"), builder.finish())

    return compile_default


@pytest.fixture
def home(tmp_path, monkeypatch, compile_default):
    compile_default()
    monkeypatch.setenv("POLYSEME_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def add(home, tmp_path):
    """Writes a file and adds it."""

    def add(content, file="mine.tsv", **options):
        (tmp_path / file).write_bytes(content if isinstance(content, bytes) else content.encode())
        return add_lexicon(tmp_path / file, **options)

    return add


@pytest.fixture
def meanings(home):
    """The ids of a lemma's senses when these lexicons are named."""

    def meanings(lemma, lang="en", lexicons="mine"):
        store = open_lexicon(lexicons=lexicons)
        return [store.synset_ids[store.entry_synset[entry]] for entry in store.lookup(lemma, lang)]

    return meanings


@pytest.fixture
def edges(home):
    """The edges of one kind, as ids."""

    def edges(kind, lexicons="mine"):
        store = open_lexicon(lexicons=lexicons)
        return sorted(
            (store.synset_ids[a], store.synset_ids[b]) for a, b in zip(*store.edges(kind), strict=True)
        )

    return edges
