from experiments.first_paper import markdown, sense_row
from experiments.first_paper_runs import Runs


def test_published_systems_that_we_cannot_run_get_a_row():
    table = markdown("T", ("", "F1"), [("ours", "1.0"), ("both", "2.0")], {"both": "3.0", "theirs": "4.0"})
    assert table.splitlines()[4:] == ["| ours | 1.0 |  |", "| both | 2.0 | 3.0 |", "| theirs |  | 4.0 |"]


def test_the_interval_is_of_recall():
    gold = {str(number): {"a"} for number in range(400)}
    _, precision, recall, _, interval, _ = sense_row("", gold, {str(n): ["a"] for n in range(200)}, None)
    low, high = map(float, interval.split(" to "))
    assert (precision, recall) == ("100.0", "50.0") and 44 < low < 50 < high < 56


def test_answers_are_kept_until_their_method_is_forgotten(lexicon, tmp_path):
    (tmp_path / "english").mkdir()
    (tmp_path / "semeval2010-task3" / "input").mkdir(parents=True)
    word = '<instance id="t" lemma="dog" pos="NOUN">dog</instance>'
    xml = f'<corpus lang="en"><text><sentence>{word}</sentence></text></corpus>'
    (tmp_path / "english" / "semeval2010-task17.data.xml").write_text(xml)
    runs = Runs(tmp_path, tmp_path / "work")
    assert runs.senses("frequent") == {"t": ["02084071-n"]}
    (kept,) = (tmp_path / "work").iterdir()
    kept.write_text("{}")
    runs.forget(["random"])
    assert runs.senses("frequent") == {}
    runs.forget(["frequent"])
    assert runs.senses("frequent") == {"t": ["02084071-n"]}
