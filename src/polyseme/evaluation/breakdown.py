"""Scores that a word's commonest sense can't win by itself, and where the errors are."""

from collections import Counter
from collections.abc import Mapping
from statistics import fmean
from typing import Any

from polyseme.evaluation.scoring import Key, credit, score
from polyseme.lexicon.languages import language_code
from polyseme.lexicon.store import Lexicon

Lemmas = Mapping[str, tuple[str, str]]
"""Each instance's lemma and language, as far as they are known."""
WORST = 10


def lemmas_in(gold: Key) -> dict[str, tuple[str, str]]:
    """Those that a gold key's sense keys show."""
    keys = ((instance, min(senses).partition("%")) for instance, senses in gold.items())
    return {instance: (lemma.replace("_", " "), "en") for instance, (lemma, mark, _) in keys if mark}


def macro_f1(gold: Key, answers: Key, lemmas: Lemmas) -> float:
    """The mean F1 over the gold key's senses, each of which is a lemma's synset."""
    found, missed, wrong = (Counter[tuple[object, str]]() for _ in range(3))
    for instance, senses in gold.items():
        lemma, given = lemmas.get(instance), set(answers.get(instance, ()))
        (found if given & set(senses) else missed).update((lemma, sense) for sense in senses)
        wrong.update((lemma, sense) for sense in given - set(senses))
    return fmean(
        200 * found[each] / (2 * found[each] + missed[each] + wrong[each]) for each in found + missed
    )


def breakdown(lexicon: Lexicon, gold: Key, answers: Key, lemmas: Lemmas) -> dict[str, Any]:
    """Both keys are in synset ids."""
    lemmas = {instance: (lemma.replace("_", " ").lower(), lang) for instance, (lemma, lang) in lemmas.items()}
    ranks: dict[str, dict[str, Any]] = {"first": {}, "other": {}}
    meant, given, errors, instances = {}, {}, Counter[str](), Counter[str]()
    for instance, senses in gold.items():
        lemma, lang = lemmas.get(instance, ("", "en"))
        entries = lexicon.lookup(lemma, language_code(lang) or lang, min(senses)[-1])
        ids = {lexicon.synset_ids[lexicon.entry_synset[entry]]: entry for entry in entries}
        meanings = {
            id: lexicon.synset_ids[lexicon.meaning(lexicon.entry_synset[e], e)] for id, e in ids.items()
        }
        meant[instance] = {meanings.get(sense, sense) for sense in senses}
        given[instance] = {meanings.get(sense, sense) for sense in answers.get(instance, ())}
        if ids:
            ranks["first" if next(iter(ids)) in senses else "other"][instance] = senses
        if lemma:
            instances[lemma] += 1
            errors[lemma] += credit(senses, answers.get(instance, ())) < 1
    return {
        "macro_f1": macro_f1(gold, answers, lemmas),
        "by_meaning": score(meant, given).f1,
        "by_rank": {
            name: {"instances": len(part), "f1": score(part, answers).f1}
            for name, part in ranks.items()
            if part
        },
        "most_errors": [
            {"lemma": lemma, "errors": count, "instances": instances[lemma]}
            for lemma, count in (+errors).most_common(WORST)
        ],
    }
