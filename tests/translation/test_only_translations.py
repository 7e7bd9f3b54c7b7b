"""Every translation names a sense that the word may well have."""

import pytest

from polyseme.lexicon.store import Edge
from polyseme.translation.weighed import LIKELY

TEXTS = {
    "de": "Am Dienstag aß der Schornsteinfeger Quark mit Erdbeeren und reparierte das Schloss an der Tür.",
    "es": "Mañana el cerrajero cambiará la cerradura del banco.",
    "en": "On Friday the locksmith ate a scone and mended the deadbolt near the river bank.",
}


@pytest.mark.parametrize(
    ("lang", "to"), [("de", "en"), ("es", "en"), ("en", "de"), ("en", "lt"), ("de", "fr")]
)
@pytest.mark.parametrize("method", ["graph", "joint"])
def test_the_first_names_the_chosen_sense_and_the_rest_a_likely_one(tagger_for, lexicon, method, lang, to):
    narrow, broad = lexicon.edges(Edge.HYPERNYM)

    def names(sense, climb=False):
        level = [lexicon.synset_ids.find(sense.id)]
        while True:
            found = {
                lexicon.lemma(entry).lower() for synset in level for entry in lexicon.entries_of(synset, to)
            }
            level = [int(up) for synset in level for up in broad[narrow == synset]]
            if found or not (climb and level):
                return found

    words = [word for word in tagger_for(lang, method).translate(TEXTS[lang], to).words if word.translations]
    assert len(words) >= 4
    for word in words:
        first, *rest = (text.lower() for text in word.translations)
        chosen = names(word.sense, climb=True)
        assert first in chosen
        assert set(rest) <= chosen.union(
            *(names(c.sense) for c in word.candidates if c.score >= LIKELY - 1e-6)
        )
        scores = word.translation_scores
        assert len(scores) == len(word.translations) and list(scores) == sorted(scores, reverse=True)
        assert scores[-1] > 0 and sum(scores) <= 1.001
