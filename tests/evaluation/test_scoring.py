import io
import math

import pytest

from polyseme import InputError
from polyseme.evaluation.answers import by_pos, respell
from polyseme.evaluation.scoring import read_key, score
from polyseme.evaluation.significance import bootstrap_interval, paired_test


def key(text):
    return read_key(io.BytesIO(text.encode()))


def right_on(instances, total):
    return {str(instance): {"A" if instance in instances else "B"} for instance in range(total)}


def test_partial_credit_and_stray_ids():
    result = score(key("t1 A B\nt2 C\nt3 D\nt4 E"), key("t1 A\nt2 C X\nt3 Y\nt9 Z"))
    assert (result.precision, result.recall, round(result.f1, 1)) == (50.0, 37.5, 42.9)


def test_no_answers_score_zero():
    result = score(key("t1 A"), {})
    assert (result.precision, result.recall, result.f1) == (0, 0, 0)


def test_lines_with_one_id_add_up():
    assert key("\ufefft1\tA  A \r\n\r\nt1 B") == {"t1": {"A", "B"}}


def test_a_line_without_a_sense_is_refused():
    with pytest.raises(InputError, match="line 2"):
        key("t1 A\nt2,B")


def test_unknown_senses_keep_their_spelling():
    assert respell({"t": {"a", "b", "c"}}, {"a": "1-n", "b": "1-n"}.get) == ({"t": {"1-n", "c"}}, 2, ("c",))


def test_the_part_of_speech_comes_from_the_gold_id():
    parts = by_pos(key("a 08420278-n\nb damp%5:00:00:wet:01\nc bn:00000001v\nd Z"))
    assert {pos: list(part) for pos, part in parts.items()} == {
        "NOUN": ["a"],
        "ADJ": ["b"],
        "VERB": ["c"],
        "X": ["d"],
    }


def test_the_interval_is_seeded_and_agrees_with_the_normal_approximation():
    gold, answers = right_on(range(1000), 1000), right_on(range(600), 1000)
    margin = 196 * math.sqrt(0.6 * 0.4 / 1000)
    assert bootstrap_interval(gold, answers) == pytest.approx((60 - margin, 60 + margin), abs=0.2)
    assert bootstrap_interval(gold, answers, 100, seed=1) == bootstrap_interval(gold, answers, 100, seed=1)


def test_the_paired_test_agrees_with_the_exact_sign_test():
    result = paired_test(right_on(range(100), 100), right_on(range(50), 100), right_on(range(3, 60), 100))
    assert (result.first_better, result.second_better, result.difference) == (3, 10, pytest.approx(7))
    assert result.p_value == pytest.approx(2 * sum(math.comb(13, k) for k in range(4)) / 2**13, abs=0.01)


def test_a_system_does_not_differ_from_itself():
    answers = right_on(range(5), 8)
    assert paired_test(right_on(range(10), 10), answers, answers) == (0, (0, 0), 1, 0, 0)
