from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from toys import toy_batch

from polyseme.lexicon.glosses import Glosses
from polyseme.voices.lesk import Lesk
from polyseme.voices.overlap import bags_of, capped, overlaps

COUNTS = st.lists(st.lists(st.integers(0, 3), min_size=5, max_size=5), min_size=1, max_size=6).map(np.array)
RARITY = np.array([3, 1, 5, 2, 4], np.float32)
DOCUMENTS = [[["bank", "river", "fish"], ["bass", "bank", "swim"]], [["loan"]], [["bank", "interest"]]]


@given(COUNTS, st.sampled_from([0, 2]))
def test_the_overlap_is_that_of_multisets(counts, power):
    rows = np.arange(len(counts))[::-1]
    expected = [[np.minimum(counts[a], counts[b]) @ RARITY**power for b in rows] for a in rows]
    assert overlaps(bags_of(csr_array(counts), RARITY), rows, power).tolist() == expected


@given(COUNTS, st.integers(1, 16))
def test_a_cap_keeps_the_most_repeated_words_and_then_the_rarest(counts, cap):
    for row, kept in zip(counts, capped(csr_array(counts), RARITY, cap).toarray(), strict=True):
        words = sorted(np.repeat(range(5), row), key=lambda word: (-row[word], -RARITY[word]))
        assert Counter(words[:cap]) == Counter(dict(enumerate(kept)))


@pytest.mark.parametrize("languages", [("en",), ("fr",), ("de", "en")])
@pytest.mark.parametrize(
    ("window", "shared", "see_document"), [(1, False, True), (3, True, True), (9, False, False)]
)
def test_the_window_matches_comparing_every_pair(lexicon, languages, window, shared, see_document):
    glosses, batch = Glosses(lexicon), toy_batch(lexicon, *DOCUMENTS)
    bags = [Counter() for _ in batch.synset]
    for lang in languages:
        for (candidate, word), count in glosses.extended(lang, batch.synset).todok().items():
            bags[candidate][lang, word] = count
    scope = np.searchsorted(
        batch.document_words if see_document else batch.sentence_starts, batch.word, "right"
    )
    senses, kind = np.diff(batch.word_starts), batch.lemma_pos_id
    expected = [
        sum(
            (bags[one] & bags[other]).total() / (senses[near] if shared else 1)
            for other, near in enumerate(batch.word)
            if scope[one] == scope[other] and abs(near - word) <= window and kind[near] != kind[word]
        )
        for one, word in enumerate(batch.word)
    ]
    expected = np.array(expected) * batch.ambiguous[batch.word]
    assert expected.any()
    lesk = Lesk(glosses, window, 0, shared, see_document)
    assert lesk.joined(batch, languages) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("lang", "text", "word", "synset"),
    [
        (
            "en",
            "The cone fell from the pine, an evergreen tree with needles and seeds.",
            "cone",
            "11682842-n",
        ),
        ("fr", "L'avocat plaide devant le juge au tribunal.", "avocat", "10249950-n"),
    ],
)
def test_a_text_meets_the_glosses_of_its_own_language(tagger_for, lang, text, word, synset):
    assert {w.text: w.sense and w.sense.id for w in tagger_for(lang, "lesk").tag(text).words}[word] == synset
