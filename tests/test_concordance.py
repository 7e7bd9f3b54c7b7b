import csv
import io
import json
from itertools import combinations

import numpy as np
import pytest
from typer.testing import CliRunner

from polyseme import Tagger
from polyseme.apps.cli import app
from polyseme.concordance.groups import Group, difference
from polyseme.concordance.search import Place, Use

MONEY = [
    "The bank lent us money at a high rate of interest.",
    "Both banks cut their interest rates on loans.",
]
RIVER = ["We fished from the muddy bank of the river."]
OTHER = ["A dog slept in the sun.", "The banker went home."]


def run(*arguments):
    return CliRunner().invoke(app, ["concordance", *map(str, arguments)], catch_exceptions=False).stdout


def found(*arguments):
    return [json.loads(line) for line in run(*arguments, "-f", "jsonl").splitlines()]


def written(path, lines):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n\n".join(lines))
    return path


def test_uses_are_grouped_by_meaning_and_only_their_passages_are_tagged(tmp_path, monkeypatch):
    tagged, tag_many = [], Tagger.tag_many
    monkeypatch.setattr(
        Tagger, "tag_many", lambda self, texts: tag_many(self, (tagged.append(t.text) or t for t in texts))
    )
    written(tmp_path / "in" / "a.txt", [*RIVER, *OTHER])
    written(tmp_path / "in" / "b.md", MONEY)
    uses = found("bank", "-i", tmp_path / "in")
    assert [use["synset"] for use in uses] == ["08420278-n", "08420278-n", "09213565-n"]
    assert {use["left"] + use["text"] + use["right"] for use in uses} == {*MONEY, *RIVER} == set(tagged)
    assert "## 2 (67%)  08420278-n" in run("bank", "-i", tmp_path / "in")


@pytest.mark.parametrize(
    ("lang", "lemma", "text", "form"),
    [
        ("en", "give up", "She gave it up.", "gave"),
        ("en", "window", "Open the win-\ndows.", "win-\ndows"),
        ("de", "aufstehen", "Er stand früh auf.", "stand"),
        ("ja", "食べる", "魚を食べました。", "食べました"),
    ],
)
def test_inflected_and_split_forms_are_found(tmp_path, lang, lemma, text, form):
    path = written(tmp_path / "a.txt", [text])
    assert [use["text"] for use in found(lemma, "-i", path, "-l", lang, "-m", "graph")] == [form]


def test_uses_that_fit_no_sense_are_clustered(tmp_path):
    cooking = ["Fry the zorb in butter with garlic and onions.", "Fry the zorb in oil with garlic and salt."]
    path = written(tmp_path / "a.txt", [*cooking, "The court ruled that the zorb violated the tax law."])
    assert [use["cluster"] for use in found("zorb", "-i", path, "-l", "en")] == [1, 1, 2]


def test_text_stays_text(tmp_path):
    path = written(tmp_path / "a.txt", ["=1+1 \x1b[2J bank <script>x</script>"])
    table, page, rows = (
        run("bank", "-i", path, "-l", "en", "-m", "graph", "-f", f) for f in ("table", "html", "csv")
    )
    assert "\x1b" not in table + page + rows and "<script>" not in page and 'class="bar"' in page
    assert next(csv.DictReader(io.StringIO(rows)))["left"].startswith("'=")


def test_two_corpora_are_compared(tmp_path):
    one, two = written(tmp_path / "a.txt", MONEY * 4), written(tmp_path / "b.txt", RIVER * 8)
    printed = run("bank", "-i", one, "--against", two)
    assert "8 (100%) against 0 (0%)" in printed and "p = 0.000" in printed


def test_the_p_value_is_that_of_trying_every_deal():
    labels, first = [0, 0, 0, 1, 2, 0, 1, 1, 2, 1], range(5)

    def statistic(own):
        table = np.array(
            [
                [
                    sum((at in own) == side and x == label for at, x in enumerate(labels))
                    for side in (True, False)
                ]
                for label in range(3)
            ]
        )
        expected = table.sum(axis=1, keepdims=True) / 2
        return ((table - expected) ** 2 / expected).sum()

    exact = np.mean([statistic(own) >= statistic(first) - 1e-9 for own in combinations(range(10), 5)])
    uses = [Use(Place(int(at not in first), "", 0), "", None, "", True, None) for at in range(10)]
    groups = [
        Group(str(k), str(k), "", None, [u for u, x in zip(uses, labels, strict=True) if x == k])
        for k in range(3)
    ]
    assert difference(groups) == pytest.approx(exact, abs=0.02)
