import json
from pathlib import Path

import pytest
from scipy import stats
from typer.testing import CliRunner

from polyseme import InputError, OptionError
from polyseme.apps.cli import app
from polyseme.evaluation.variance import analyse, normality


def test_the_statistics_match_a_worked_example():
    report = analyse({"a": [1, 2, 3], "b": [2, 3, 4], "c": [5, 7, 9]})
    # The means are 2, 3 and 7, so the mean squares are 42 / 2 between groups and 12 / 6 within.
    assert report["anova"]["statistic"] == pytest.approx(10.5)
    assert report["anova"]["p_value"] == pytest.approx(stats.f.sf(10.5, 2, 6))
    # The distances from the medians are 1 0 1, 1 0 1 and 2 0 2.
    assert report["levene"]["statistic"] == pytest.approx((8 / 9 / 2) / (4 / 6))
    assert [(p["first"], p["second"], p["difference"], p["p_value"] < 0.05) for p in report["tukey"]] == [
        ("a", "b", 1, False),
        ("a", "c", 5, True),
        ("b", "c", 4, True),
    ]
    assert report["groups"]["c"] == pytest.approx({"runs": 3, "mean": 7, "deviation": 2, "normality": 1})


def test_normality_falls_with_an_outlier():
    assert normality([1, 2, 3, 4, 100]) < 0.8 and normality([3, 3]) is None


@pytest.mark.parametrize(
    ("groups", "message"), [({"a": [1, 2], "b": [1]}, "b has 1"), ({"a": [1, 1], "b": [2, 2]}, "seeds")]
)
def test_groups_without_variance_are_refused(groups, message):
    with pytest.raises(InputError, match=message):
        analyse(groups)


def test_the_command_compares_folders_of_runs(tmp_path, monkeypatch, lexicon):
    def write(path, right):
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_text("".join(f"t{n} {'dog' if n < right else 'cat'}.n.01\n" for n in range(10)))

    def run(arguments):
        return (
            CliRunner().invoke(app, f"compare {arguments} --gold gold".split(), catch_exceptions=False).stdout
        )

    monkeypatch.chdir(tmp_path)
    for path, right in {"gold": 10, "plain": 5, "a/1": 1, "a/2": 3, "b/1": 7, "b/2": 9}.items():
        write(path, right)
    report = json.loads(run("a b --json --plot runs.svg --baseline plain"))
    assert (report["tukey"][0]["difference"], report["baselines"]) == (60, {"plain": 50})
    assert report["levene"]["p_value"] is None
    assert "plain" in Path("runs.svg").read_text()
    assert "+60.00" in run("a b")
    for wrong in ("a", "a plain", "plain plain --plot runs.png", "a b --plot runs.doc"):
        with pytest.raises(OptionError):
            run(wrong)
