"""Every line of `dictionary/`, and what the product makes of it."""

from collections import Counter

import pytest

from lexicography.forms import FormCheck
from lexicography.lists import wordnet_senses
from polyseme.data.dictionary import NOT_MEANT, PREFIX, Dictionary, unbracketed
from polyseme.lexicon.lookup import look_up
from polyseme.lexicon.store import UPOS

DICTIONARY = Dictionary()
LANGUAGES = DICTIONARY.languages()


def test_the_tables_are_sorted_and_have_no_empty_cell():
    for path in DICTIONARY.folder.rglob("*.tsv"):
        lines = path.read_text("utf-8").removesuffix("\n").split("\n")
        assert lines == sorted(set(lines), key=lambda line: f"{line}\n"), path
        assert [line for line in lines if not all(map(str.strip, line.split("\t")))] == [], path


def test_english_rows_name_senses_of_their_words(lexicon):
    rows = [*DICTIONARY.senses(), *(row for row in DICTIONARY.multiwords() if row.synset != NOT_MEANT)]
    assert [r for r in rows if lexicon.synset_ids.find(r.synset) not in wordnet_senses(lexicon, r[0])] == []
    assert {row.grade for row in DICTIONARY.senses()} == set(range(5))


def test_a_modern_sense_has_a_new_id_and_a_hypernym_of_its_part_of_speech(lexicon):
    senses = DICTIONARY.modern()
    assert len({sense.id for sense in senses} - set(DICTIONARY.removed())) == len(senses)
    for sense in senses:
        assert sense.id.startswith(PREFIX)
        assert 0 <= lexicon.synset_ids.find(sense.hypernym) < lexicon.wordnet_size, sense
        assert sense.hypernym[-1] == sense.pos, sense


@pytest.mark.parametrize("lang", LANGUAGES)
def test_alignments_and_examples_belong_to_an_entry(lexicon, lang):
    entries = DICTIONARY.entries(lang)
    assert {entry.pos for entry in entries} <= set(UPOS)
    meanings = {(*entry[:2], meaning.english) for entry in entries for meaning in entry.meanings}
    aligned = DICTIONARY.synsets(lang)
    assert {row[:3] for row in aligned} <= meanings
    assert {row[:3] for row in DICTIONARY.examples(lang)} <= meanings
    ids = {*(id for row in aligned for id in row.values), *DICTIONARY.modern_words(lang)}
    assert [id for id in ids if lexicon.synset_ids.find(id) < 0] == []


@pytest.mark.parametrize("lang", ["en", *LANGUAGES])
def test_each_sentence_is_there_once_and_brackets_a_form_of_its_lemma(lexicon, lang):
    belongs = FormCheck(lexicon)
    sentences = [(lemma, *unbracketed(sentence)) for lemma, sentence in DICTIONARY.sentences(lang)]
    assert [text for text, times in Counter(text for _, text, _ in sentences).items() if times > 1] == []
    assert [sentence for sentence in sentences if not belongs(lang, *sentence)] == []


def test_look_up_names_our_source_and_shows_our_examples(lexicon):
    row = next(row for row in DICTIONARY.senses() if len(row.sentences) == 3)
    (sense,) = (s for s in look_up(lexicon, row.word, "en")["senses"] if s["synset"] == row.synset)
    assert unbracketed(row.sentences[0])[0] in sense["written_examples"]
    assert "model-written" in next(source.title for source in lexicon.sources if source.name == "polyseme")


@pytest.mark.parametrize("method", ["frequent", "graph", "plength", "lesk", "joint"])
def test_wordnet_only_leaves_the_modern_senses_out(tagger_for, method):
    modern = [sense for sense in DICTIONARY.modern() if sense.pos == "n" and sense.words[0].islower()][:40]
    texts = [unbracketed(sense.sentences[0])[0] for sense in modern]

    def ids(**options):
        documents = tagger_for("en", method, **options).tag_many(texts)
        return {c.sense.id for document in documents for word in document.words for c in word.candidates}

    assert len({sense.id for sense in modern} & ids()) > 30
    assert not any(id.startswith(PREFIX) for id in ids(wordnet_only=True))


def test_a_modern_sense_is_its_hypernym_to_nltk(lexicon):
    pytest.importorskip("nltk")
    modern = DICTIONARY.modern()[0]
    sense = lexicon.sense(lexicon.synset_ids.find(modern.id))
    assert (sense.ili, sense.hypernym) == (None, modern.hypernym)
    assert sense.to_nltk() == lexicon.sense(lexicon.synset_ids.find(modern.hypernym)).to_nltk()
