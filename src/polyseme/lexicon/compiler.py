"""Compiles WordNet, the Open Multilingual Wordnet, SemCor and our own dictionary into the default lexicon."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import PurePosixPath

import numpy as np

from polyseme.data import omw, semcor, wordnet
from polyseme.data.dictionary import Dictionary
from polyseme.lexicon import links, relations, written
from polyseme.lexicon.builder import Builder
from polyseme.lexicon.grammar import grammar_of
from polyseme.lexicon.languages import language_code
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import Edge, Lexicon, Source
from polyseme.storage.bundle import Bundle
from polyseme.storage.progress import progress

Files = Mapping[str, bytes]

POINTER_KINDS = dict.fromkeys(("@", "@i"), Edge.HYPERNYM) | dict.fromkeys(
    (";c", "-c", ";r", "-r", ";u", "-u"), Edge.DOMAIN
)
WORDNET = Source(
    "wordnet",
    "Princeton WordNet 3.0",
    "https://wordnet.princeton.edu/",
    "WordNet 3.0 licence",
    "Christiane Fellbaum, editor (1998). WordNet: An Electronic Lexical Database. MIT Press.",
)
SEMCOR = Source(
    "semcor",
    "SemCor 3.0",
    "https://web.eecs.umich.edu/~mihalcea/downloads.html",
    "Princeton SemCor licence",
    "George A. Miller, Claudia Leacock, Randee Tengi and Ross T. Bunker (1993). A Semantic Concordance. HLT.",
)
EXTENDED_OMW = (
    "Francis Bond and Ryan Foster (2013). Linking and Extending an Open Multilingual Wordnet. ACL, 1352-1362."
)
CYRILLIC = re.compile("[\u0400-\u04ff]")


def compile_default(packages: Mapping[str, Files]) -> Bundle:
    senses = wordnet.read_senses(packages["wordnet"])
    return compile_lexicon(packages, senses, semcor.read_texts(packages["semcor"]), Dictionary())


def compile_lexicon(
    packages: Mapping[str, Files],
    senses: Sequence[wordnet.KeyedSense],
    tagged: Iterable[semcor.TaggedText],
    dictionary: Dictionary,
) -> Bundle:
    """Senses, tagged texts and the dictionary are passed in so that tuning can hold a part of each out."""
    builder = Builder()
    exceptions = wordnet.read_exceptions(packages["wordnet"])
    with progress("Compiling the lexicon", total=100) as advance:
        synsets = list(wordnet.read_synsets(packages["wordnet"]))
        _add_wordnet(builder, synsets, senses)
        advance(15)
        firsts = links.first_senses(
            (fold(s.lemma, "en"), s.synset_id[-1], builder.find_synset(s.synset_id), s.times) for s in senses
        )
        linked = links.definition_linker(
            lambda *word: firsts.get(word), exceptions, grammar_of("en").stopwords
        )
        builder.add_edges(
            Edge.DEFINITION,
            [(at, to) for at, synset in enumerate(synsets) for to in linked(synset.definition)],
        )
        advance(15)
        _add_semcor(builder, senses, tagged)
        advance(10)
        source = written.add_english(builder, dictionary, [synset.supersense for synset in synsets], linked)
        # Ours come first, so that a word's senses are in the order of their shares, and spelled as we do.
        for lang in dictionary.languages():
            written.add_entries(builder, dictionary, lang, source)
        plurals = _add_wordnets(builder, packages["omw-1.4"], lambda share: advance(40 * share))
        _add_wordnets(builder, packages["extended_omw"], lambda share: advance(15 * share))
        store = builder.finish()
        advance(5)
    lexicon = Lexicon(store)
    heads = [
        next(e for e in lexicon.lookup(synset.lemmas[0], "en") if lexicon.entry_synset[e] == at)
        for at, synset in enumerate(synsets)
    ]
    modern = range(len(synsets), len(lexicon))
    narrow, broad = lexicon.edges(Edge.HYPERNYM)
    naming = {
        "synset_head": np.array(
            [*heads, *(lexicon.entries_of(synset, "en")[0] for synset in modern)], np.int32
        ),
        "synset_satellite": np.array([synset.satellite for synset in synsets] + [False] * len(modern)),
        "modern_hypernym": broad[narrow >= len(synsets)],
    } | relations.pack(synsets, builder.find_synset)
    morphology = {"exceptions": exceptions, "exceptions_ar": plurals}
    return Bundle({**store.arrays, **naming}, {**store.meta, **morphology, "wordnet_size": len(synsets)})


def _add_wordnet(
    builder: Builder, synsets: Sequence[wordnet.Synset], senses: Iterable[wordnet.KeyedSense]
) -> None:
    for synset in synsets:
        examples = "\n".join(synset.examples)
        builder.add_synset(synset.id, synset.id[-1], synset.supersense, synset.definition, examples)
    source = builder.add_source(WORDNET)
    for sense in senses:
        at = builder.find_synset(sense.synset_id)
        lemma = sense.lemma.replace("_", " ")
        written = next((word for word in synsets[at].lemmas if word.lower() == lemma), lemma)
        builder.add_entry("en", written, at, source, sense.times, sense.key)
    edges: dict[Edge, list[tuple[int, int]]] = {Edge.POINTER: [], Edge.HYPERNYM: [], Edge.DOMAIN: []}
    for at, synset in enumerate(synsets):
        for symbol, target in dict.fromkeys(synset.pointers):
            edges[POINTER_KINDS.get(symbol, Edge.POINTER)].append((at, builder.find_synset(target)))
    for kind, pairs in edges.items():
        builder.add_edges(kind, pairs)


def _add_semcor(
    builder: Builder, senses: Iterable[wordnet.KeyedSense], tagged: Iterable[semcor.TaggedText]
) -> None:
    builder.add_source(SEMCOR)
    by_key = {sense.key: builder.find_synset(sense.synset_id) for sense in senses}
    sentences = (
        [by_key[token.keys[0]] for token in sentence if token.keys and token.keys[0] in by_key]
        for text in tagged
        if not text.verbs_only  # Two verbs with the nouns between them untagged are no neighbours.
        for sentence in text.sentences
    )
    builder.add_edges(Edge.SEMCOR, list(links.neighbours(sentences)))


def _add_wordnets(builder: Builder, files: Files, advance: Callable[[float], None]) -> dict[str, list[str]]:
    """Add every tab file of a package, with a source for each folder. Returns Arabic's broken plurals."""
    paths = sorted(path for path in files if path.endswith(".tab"))
    sources: dict[str, int] = {}
    plurals: dict[str, list[str]] = {}
    for path in paths:
        advance(1 / len(paths))
        folder, lang = PurePosixPath(path).parent.name, language_code(path[-7:-4])
        if lang in (None, "en"):  # Wiktionary's English would give words senses that have no sense key.
            continue
        first, *lines = files[path].decode("utf-8-sig").split("\n")
        if folder not in sources:
            sources[folder] = builder.add_source(_source(folder, omw.read_header(first), files))
        lemma = ""
        for row in omw.read_rows(lines):
            synset = builder.find_synset(row.synset_id)
            if synset < 0 or row.lang == "eng" or (lang == "hr" and CYRILLIC.search(row.text)):
                continue
            if row.kind == "lemma":
                for lemma in omw.clean_lemmas(row.text, lang):
                    builder.add_entry(lang, lemma, synset, sources[folder])
            elif row.kind == "def":
                builder.add_definition(lang, synset, row.text)
            elif row.kind.lower() == "lemma:brokenplural":
                singulars = plurals.setdefault(fold(row.text, lang), [])
                if fold(lemma, lang) not in singulars:
                    singulars.append(fold(lemma, lang))
    return plurals


def _source(folder: str, header: omw.Header, files: Files) -> Source:
    bibliography = files.get(f"{folder}/citation.bib")
    citation = bibliography.decode(errors="replace").strip() if bibliography else EXTENDED_OMW
    title = {"slk": "Slovak and Lithuanian WordNets", "cldr": "Unicode CLDR"}.get(folder, header.title)
    return Source(folder, title, header.url, header.licence, citation)
