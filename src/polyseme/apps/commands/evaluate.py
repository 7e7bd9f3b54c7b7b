"""`polyseme eval`: precision, recall and F1 against a gold key."""

import json
import re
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
    from polyseme.evaluation.report import evaluation

    tags = registry.format_of(str(file), registry.READERS) == "xml"
    if not tags and replace(settings, id_map=None, seed=0, wordnet_only=False) != TaggerOptions():
        raise OptionError(
            f"{file} is already tagged, so only --id-map and --seed of the tagger's options apply."
        )
    source = InputOptions(input=file, encoding=encoding)
    entries = source.entries(settings.lang) if tags else None
    gold = gold or _gold_beside(file)
    key = read_gold(gold, encoding)
    if entries is None:
        answers = read_answers(file, encoding)
        reference = Gold(gold, key, default_synset_id(settings.id_map))
    else:
        tagger = replace(settings, wordnet_only=True).tagger()
        reference = Gold(gold, key, tagger.synset_id)
        reference.require_wordnet()
        answers = answers_of(document for _, document in source.results(tagger, entries))
    report = evaluation(reference.key, reference.align(answers.key, file), samples, settings.seed)
    report["signature"] = " ".join(answers.signatures) or None
    if as_json:
        print(json.dumps(report))
        return
    header = ("", "instances", "answered", "P", "R", "F1", "95% interval")
    print_rows([header, *(_row(name, part) for name, part in {"all": report, **report["by_pos"]}.items())])
    if report["signature"]:
        print(f"signature: {printable(report['signature'])}")
    print(f"scorer: {report['scorer']}")


def _gold_beside(file: Path) -> Path:
    name, found = re.subn(r"(?i)(\.data)?\.xml(\.gz)?$", ".gold.key.txt", file.name)
    if not found or not file.with_name(name).exists():
        beside = f" There is no {name} beside {file}." if found else ""
        raise OptionError(f"Name the gold key with --gold.{beside}")
    return file.with_name(name)


def _row(name: str, part: dict[str, Any]) -> tuple[str, ...]:
    scores = (f"{part[measure]:.1f}" for measure in ("precision", "recall", "f1"))
    low, high = part["interval"]
    return name, str(part["instances"]), str(part["answered"]), *scores, f"{low:.1f} to {high:.1f}"
