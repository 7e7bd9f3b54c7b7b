import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import wn

from polyseme import DataError, InputError, OptionError, Sense
from polyseme.lexicon.ids import require_synset
from polyseme.lexicon.sources import corpora
from polyseme.storage.home import data_home

OURS = Sense("acme:widget", None, "", None, None)
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">
<LexicalResource><Lexicon id="toy" label="Toy" language="en" email="" license="MIT" version="1">
<LexicalEntry id="toy-dog"><Lemma writtenForm="dog" partOfSpeech="n"/><Sense id="toy-s" synset="toy-1"/></LexicalEntry>
<Synset id="toy-0" ili="" partOfSpeech="n"/><Synset id="toy-1" ili="{}" partOfSpeech="n"/>
</Lexicon></LexicalResource>
"""
SCRIPT = """
import nltk, polyseme
nltk.data.path.clear()
for id in ("02084071-n", "02548820-a", "01835496-v"):
    synset = polyseme.Sense(id, None, "", None, None).to_nltk()
    assert synset == nltk.corpus.wordnet.synset(synset.name())
    print(synset.name())
"""


def sense(lexicon, id):
    return lexicon.sense(require_synset(lexicon, id))


def nltk_with_only(home):
    # In another process, because NLTK loads its corpora once.
    environment = os.environ | {"POLYSEME_HOME": str(home), "NLTK_DATA": ""}
    return subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True)


def test_nltk_reads_our_download_when_it_has_no_wordnet(tmp_path):
    assert "DataError: NLTK finds no WordNet" in nltk_with_only(tmp_path).stderr
    (tmp_path / "corpora").mkdir()
    with zipfile.ZipFile(tmp_path / "corpora" / "wordnet.zip", "w") as archive:
        for path, content in corpora(data_home(), ["wordnet"])["wordnet"].items():
            archive.writestr(f"wordnet/{path}", content)
    run = nltk_with_only(tmp_path)
    assert run.stdout.split() == ["dog.n.01", "damp.s.01", "travel.v.01"], run.stderr


def test_wn_is_joined_by_ili(lexicon, tmp_path, monkeypatch):
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    dog = sense(lexicon, "dog.n.01")
    with pytest.raises(DataError, match="python -m wn download"):
        dog.to_wn()
    (tmp_path / "toy.xml").write_text(LMF.format(dog.ili))
    wn.add(tmp_path / "toy.xml", progress_handler=None)
    assert dog.to_wn().lemmas() == ["dog"]
    assert dog.to_wn("toy:1").id == dog.to_wn(wn.Wordnet("toy")).id == "toy-1"
    assert sense(lexicon, "cat.n.01").to_wn() is OURS.to_wn() is None


def test_what_cannot_convert_says_why(lexicon, monkeypatch):
    with pytest.raises(InputError, match="added lexicon"):
        OURS.to_nltk()
    monkeypatch.setitem(sys.modules, "wn", None)
    with pytest.raises(OptionError, match="pip install wn"):
        sense(lexicon, "dog.n.01").to_wn()


def test_the_migration_page_runs(monkeypatch, tagger_for):
    monkeypatch.setattr("polyseme.Tagger", lambda lang: tagger_for(lang, "graph"), raising=False)
    monkeypatch.setattr(Sense, "to_nltk", lambda sense: sense.sensekey)
    page, names = (Path(__file__).parents[1] / "docs" / "from-nltk.md").read_text("utf-8"), {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["synset"].startswith("bank%1") and names["pairs"][0] == ("I", None)
    assert names["pairs"][-1][1].startswith("money%1")
