"""`polyseme eval`: precision, recall and F1 against a gold key."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from polyseme.apps.commands.gold import Gold, Samples, default_synset_id, print_rows, read_gold
from polyseme.apps.commands.groups import with_groups
from polyseme.apps.options import AsJson, Encoding, InputOptions, TaggerOptions, option
from polyseme.display.rows import printable
from polyseme.errors import OptionError
from polyseme.evaluation.answers import answers_of, read_answers
from polyseme.evaluation.scoring import key_beside
from polyseme.formats import registry


@with_groups
def evaluate(
    *,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Raganato XML to tag, or an output: a key or JSON Lines.")
    ],
    gold: Annotated[
        Path | None, option("FILE", "The gold key. Default: NAME.gold.key.txt beside NAME.data.xml.")
    ] = None,
    encoding: Encoding = None,
    samples: Samples = 10_000,
    as_json: AsJson = False,
    settings: TaggerOptions,
) -> None:
    """Score an output against a gold key, or tag a test set and score that."""
    from polyseme.evaluation.breakdown import breakdown, lemmas_in
    from polyseme.evaluation.report import evaluation
    from polyseme.lexicon.default import open_lexicon

    tags = registry.format_of(str(file), registry.READERS) == "xml"
    if not tags and replace(settings, id_map=None, seed=0, wordnet_only=False) != TaggerOptions():
        raise OptionError(
            f"{file} is already tagged, so only --id-map and --seed of the tagger's options apply."
        )
    source = InputOptions(input=file, encoding=encoding)
    entries = source.entries(settings.lang) if tags else None
    gold = gold or key_beside(file)
    key = read_gold(gold, encoding)
    if entries is None:
        answers = read_answers(file, encoding)
        reference = Gold(gold, key, default_synset_id(settings.id_map))
    else:
        tagger = replace(settings, wordnet_only=True).tagger()
        reference = Gold(gold, key, tagger.synset_id)
        reference.require_wordnet()
        answers = answers_of(document for _, document in source.results(tagger, entries))
    aligned = reference.align(answers.key, file)
    report = evaluation(reference.key, aligned, samples, settings.seed)
    report |= breakdown(open_lexicon(), reference.key, aligned, lemmas_in(key) | dict(answers.lemmas))
    report["signature"] = " ".join(answers.signatures) or None
    if as_json:
        print(json.dumps(report))
        return
    header = ("", "instances", "answered", "P", "R", "F1", "95% interval")
    print_rows([header, *(_row(name, part) for name, part in {"all": report, **report["by_pos"]}.items())])
    print(*_breakdown_lines(report), sep="\n")
    if report["signature"]:
        print(f"signature: {printable(report['signature'])}")
    print(f"scorer: {report['scorer']}")


def _breakdown_lines(report: dict[str, Any]) -> Iterator[str]:
    yield f"macro-F1 {report['macro_f1']:.1f}; F1 by meaning {report['by_meaning']:.1f}"
    if ranks := report["by_rank"]:
        yield "; ".join(
            f"F1 on {name} senses {part['f1']:.1f} ({part['instances']:,})" for name, part in ranks.items()
        )
    if worst := report["most_errors"]:
        yield printable(
            "most errors: " + ", ".join(f"{w['lemma']} {w['errors']}/{w['instances']}" for w in worst)
        )


def _row(name: str, part: dict[str, Any]) -> tuple[str, ...]:
    scores = (f"{part[measure]:.1f}" for measure in ("precision", "recall", "f1"))
    low, high = part["interval"]
    return name, str(part["instances"]), str(part["answered"]), *scores, f"{low:.1f} to {high:.1f}"
