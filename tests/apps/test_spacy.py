import io
import os
import pickle
import subprocess
import sys

import pytest
from outside import absent, need_extra

from polyseme import OptionError, Passage, Token
from polyseme.display.rows import Style
from polyseme.formats import registry
from polyseme.formats.tagging import tag_entries

need_extra("spacy", "spacy")

import spacy  # noqa: E402
from spacy.tokens import Doc, DocBin  # noqa: E402

TEXTS = [
    "Bank bonuses are paid in stock.",
    "",
    "🙂 She gave it up.  The\ncrane flew over New York.",
    "\n",
    "Dogs bark.",
]


def with_component(nlp, **config):
    nlp.add_pipe("polyseme", config={"method": "graph"} | config)
    return nlp


@pytest.fixture(scope="module")
def blank():
    return with_component(spacy.blank("en"), top=2)


@pytest.fixture(scope="module")
def trained():
    try:
        return with_component(spacy.load(os.environ.get("SPACY_PIPELINE", "en_core_web_sm"), exclude=["ner"]))
    except OSError:
        absent("conda-forge's spacy-model-en_core_web_sm, installed or in the folder SPACY_PIPELINE")


def spans(doc):
    return [(span.start_char, span.end_char, span.kb_id_) for span in doc.spans["polyseme"]]


def senses(document):
    return [(word.start, word.end, word.sense.id) for word in document.words if word.sense]


def everything(doc):
    return spans(doc), [(t._.synset, t._.sense, t._.sense_score, t._.sense_candidates) for t in doc]


def test_a_blank_pipeline_gives_the_taggers_senses(blank, tagger_for):
    documents = list(tagger_for("en", "graph").tag_many(TEXTS))
    assert [spans(doc) for doc in blank.pipe(TEXTS, batch_size=2)] == [*map(senses, documents)]
    doc, word = blank(TEXTS[0]), documents[0].words[0]
    assert (doc[0]._.synset, doc[0]._.sense, doc[0]._.sense_score) == (word.sense.id, word.sense, word.score)
    assert doc[0]._.sense_candidates == {each.sense.id: each.score for each in word.candidates[:2]}
    assert doc[2]._.synset is doc[2]._.sense is None
    assert doc.spans["polyseme"].attrs["signature"] == documents[0].signature


def test_every_token_of_a_multiword_has_its_sense(blank):
    ids = {token.text: token._.synset for token in blank(TEXTS[2])}
    assert ids["gave"] == ids["up"] != ids["it"] and ids["New"] == ids["York"] is not None


def test_given_tags_are_obeyed_and_a_second_run_leaves_nothing_stale(blank):
    doc = blank(Doc(blank.vocab, ["the", "saw"], pos=["DET", "VERB"], lemmas=["the", "see"]))
    assert doc[1]._.sense.sensekey.startswith("see%2")
    doc[1].pos_ = "ADP"
    assert blank(doc)[1]._.synset is None and not spans(doc)


def test_it_follows_the_pipelines_language():
    assert with_component(spacy.blank("it"), method="frequent")("cane")[0]._.synset == "02084071-n"
    assert with_component(spacy.blank("xx"), method="frequent").get_pipe("polyseme").tagger.lang is None
    with pytest.raises(OptionError, match="fusion"):
        with_component(spacy.blank("en"), options={"fusion": "nonsense"})


def test_a_trained_pipeline_conllu_and_the_tagger_agree(trained, tagger_for):
    tagger = tagger_for("en", "graph")
    doc = trained("She saw the saw, and gave it up. They book a flight to New York.")
    sentences = tuple(tuple(Token(t.idx, t.idx + len(t), t.lemma_, t.pos_) for t in s) for s in doc.sents)
    assert spans(doc) == senses(tagger.tag(Passage(doc.text, sentences=sentences)))
    assert [token._.synset[-1] for token in doc if token.text in ("saw", "book")] == ["v", "n", "v"]

    def line(number, token):
        misc = "_" if token.whitespace_ else "SpaceAfter=No"
        return "\t".join([str(number), token.text, token.lemma_, token.pos_, *"_____", misc]) + "\n"

    treebank = "".join("".join(line(*pair) for pair in enumerate(s, 1)) + "\n" for s in doc.sents)
    results = tag_entries(tagger.tag_many, registry.read(io.BytesIO(treebank.encode()), "conllu"), "test")
    written = b"".join(registry.write(results, "conllu", Style())).decode()
    assert [part[:10] for part in written.split("Synset=")[1:]] == [
        span.kb_id_ for span in doc.spans["polyseme"]
    ]


@pytest.mark.parametrize("name", ["blank", "trained"])
def test_it_survives_processes_and_docbin(request, name):
    nlp = request.getfixturevalue(name)
    docs = [nlp(text) for text in TEXTS]
    expected = [*map(everything, docs)]
    assert [*map(everything, nlp.pipe(TEXTS, n_process=2, batch_size=2))] == expected
    stored = DocBin(docs=docs, store_user_data=True).to_bytes()
    assert [*map(everything, DocBin(store_user_data=True).from_bytes(stored).get_docs(nlp.vocab))] == expected
    assert [*map(spans, DocBin().from_bytes(DocBin(docs=docs).to_bytes()).get_docs(nlp.vocab))] == [
        *map(spans, docs)
    ]


def test_it_pickles_as_spawned_processes_need(blank):
    component = pickle.loads(pickle.dumps(blank.get_pipe("polyseme")))
    assert everything(component(blank.make_doc(TEXTS[0]))) == everything(blank(TEXTS[0]))


def test_a_saved_pipeline_loads_with_no_import(blank, tmp_path):
    blank.to_disk(tmp_path)
    script = f"import spacy; print(spacy.load({str(tmp_path)!r})({TEXTS[0]!r})[0]._.sense_candidates)"
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert printed.strip() == str(blank(TEXTS[0])[0]._.sense_candidates)


def test_the_spans_follow_their_words_through_retokenising(blank):
    doc = blank("The big old dog chased a cat")
    ids = [span.kb_id_ for span in doc.spans["polyseme"]]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:4])
    for each in (doc, type(doc)(doc.vocab).from_bytes(doc.to_bytes())):
        assert [span.kb_id_ for span in each.spans["polyseme"]] == ids
        assert [span.text for span in each.spans["polyseme"]][-3:] == ["The big old dog", "chased", "cat"]
