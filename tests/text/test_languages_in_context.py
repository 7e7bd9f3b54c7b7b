"""With no language given: short pieces, files, and texts in several languages."""

import json

import pytest
from typer.testing import CliRunner

from polyseme import CoverageWarning, InputError, Passage, Tagger, Target
from polyseme.apps.cli import app

ENGLISH = "The committee met on Tuesday and agreed to repair the roof of the library before the winter."
GERMAN = "Der Ausschuss hat am Dienstag beschlossen, das Dach der Bibliothek vor dem Winter zu reparieren."


@pytest.fixture
def tagger(tagger_for):
    return tagger_for(None, "frequent")


def languages(tmp_path, name, content, *options):
    (tmp_path / name).write_text(content, "utf-8")
    command = ["tag", "-m", "frequent", "-f", "jsonl", "-i", str(tmp_path / name), *options]
    result = CliRunner().invoke(app, command, catch_exceptions=False)
    return [json.loads(line)["lang"] for line in result.stdout.splitlines()]


@pytest.mark.parametrize("text", ["garden gate", "Wonderful", "Introduction", "taxi", "Dear Maria,"])
def test_a_few_common_english_words_are_english(tagger, text):
    assert tagger.tag(text).lang == "en"


@pytest.mark.parametrize(
    ("text", "lang"), [("die Welt", "de"), ("el perro blanco", "es"), ("Деца иду у школу сваког дана.", "sr")]
)
def test_a_clearly_likelier_language_wins(tagger, text, lang):
    assert tagger.tag(text).lang == lang


def test_doubt_names_languages_in_words(tagger):
    with pytest.raises(InputError, match=r"perhaps [A-Z][a-z]+.* \(\w+\) or [A-Z].*--lang"):
        tagger.tag("die")


def test_headings_take_the_language_of_the_text_around_them(tmp_path):
    assert languages(tmp_path, "a.txt", f"Agenda\n\nII\n\n{ENGLISH}\n\nLuca Rossi\n\nzzkq vv") == ["en"] * 5
    assert languages(tmp_path, "b.txt", f"Information\n\n{GERMAN}\n\nBad\n\n{ENGLISH}") == [
        "de",
        "de",
        "de",
        "en",
    ]


def test_a_list_of_single_words_is_told_as_a_whole(tmp_path):
    assert set(
        languages(tmp_path, "a.txt", "Haus\nHand\nKatze\nBall\nSchlüssel\nWasser\n", "--split", "line")
    ) == {"de"}


def test_a_record_in_doubt_does_not_fail_its_file(tmp_path):
    lines = "".join(json.dumps({"text": text}) + "\n" for text in ("die", GERMAN, "garden gate", "zzkq vv"))
    assert languages(tmp_path, "a.jsonl", lines) == ["de", "de", "en", "en"]


def test_a_foreign_sentence_is_tagged_in_its_language_and_says_so(tagger, tagger_for):
    text = f"{ENGLISH} {GERMAN} Fine. {ENGLISH}"
    document = tagger.tag(text)
    assert (document.lang, document.text) == ("en", text)
    assert [word.start for word in document.words] == sorted(word.start for word in document.words)
    foreign = [word for word in document.words if word.lang]
    alone = tagger_for("de", "frequent").tag(GERMAN).words
    assert [(word.text, word.sense, word.lang) for word in foreign] == [
        (word.text, word.sense, "de") for word in alone
    ]
    assert all(text[word.start : word.end] == word.text for word in document.words)


def test_targets_keep_their_order_across_languages(tagger):
    text = f"{ENGLISH} {GERMAN} {ENGLISH}"
    targets = tuple(Target(text.index(word), text.index(word) + len(word)) for word in ("Dach", "roof"))
    assert [(w.lemma, w.lang) for w in tagger.tag(Passage(text, targets=targets)).words] == [
        ("Dach", "de"),
        ("roof", None),
    ]


def test_a_given_language_holds_for_every_sentence(tagger_for):
    assert not any(word.lang for word in tagger_for("en", "frequent").tag(f"{ENGLISH} {GERMAN}").words)


@pytest.mark.parametrize(("lang", "text"), [("sr", "кућа"), ("sr-Latn", "kuća"), ("bs", "kuće")])
def test_serbian_and_bosnian_find_the_words_filed_under_croatian(tagger, lang, text):
    document = tagger.tag(Passage(text, lang=lang))
    assert (document.lang, document.words[0].lemma) == (lang[:2], "kuća")
    assert document.words[0].sense


def test_a_language_outside_the_main_ones_is_said_to_be_thin_and_gets_no_guesses():
    tagger = Tagger("et", "graph")
    with pytest.warns(CoverageWarning, match="Estonian") as warned:
        words = [word for _ in range(2) for word in tagger.tag("Koer magab maja ees.").words]
    assert len(warned) == 1
    assert any(word.sense for word in words) and not any(c.guessed for word in words for c in word.candidates)
