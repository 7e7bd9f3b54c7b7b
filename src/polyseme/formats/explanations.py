"""An explanation as text for a terminal, or as plain data."""

import json
from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len

from polyseme.display.rows import GUESSED, printable
from polyseme.engine.evidence import Explanation


def to_record(explanation: Explanation) -> dict[str, Any]:
    word = explanation.word
    return {
        **{name: getattr(word, name) for name in ("text", "start", "end", "lemma", "pos", "score", "source")},
        "synset": word.sense and word.sense.id,
        "candidates": [
            {"synset": sense.id, "score": score, "lemma": lemma, "pos": pos, "definition": sense.definition}
            | {"guessed": guessed}
            for sense, score, lemma, pos, guessed, _ in word.candidates
        ],
        "voices": explanation.voices,
        "measure": explanation.measure,
        "lscore": [term._asdict() for term in explanation.terms],
        "paths": [
            {"nodes": [node._asdict() for node in path.nodes], "weight": path.weight, "context": path.context}
            for path in explanation.paths
        ],
    }


def as_json(explanation: Explanation) -> str:
    return json.dumps(to_record(explanation)) + "\n"


def as_text(explanation: Explanation, senses: int, terms: int) -> str:
    word = explanation.word
    candidates = word.candidates[:senses]
    ids = [candidate.sense.id for candidate in candidates]
    lines = [
        f"{word.text} [{word.start}:{word.end}]  {word.sense.id if word.sense else '-'}  ({word.source})"
    ]
    lines += [f"  {c.sense.id}  {c.score:.2f}  {GUESSED * c.guessed}{c.sense.definition}" for c in candidates]
    if len(word.candidates) > 1:
        voices = [[name, *(f"{by_id[i]:+.2f}" for i in ids)] for name, by_id in explanation.voices.items()]
        lines += _grid(["voice (log-odds)", *ids], voices)
        rows = [
            [f"{lemma} ({lang})", f"{weight:.2f}", *(f"{scores[i]:.2f}" if i in scores else "." for i in ids)]
            for lang, lemma, weight, scores in explanation.terms[:terms]
        ]
        lines += _grid([f"LScore ({explanation.measure})", "weight", *ids], rows)
        if len(explanation.terms) > terms:
            lines.append(f"  and {len(explanation.terms) - terms} more translations")
        paths = [
            [f"{nodes[0].id}: {' > '.join(node.lemma for node in nodes)}", f"{weight:.2f}", context]
            for nodes, weight, context in explanation.paths
            if nodes[0].id in ids
        ]
        lines += _grid(["strongest paths", "weight", "reaches"], paths)
    return "".join(f"{_indent(line)}{printable(line.lstrip(' '))}\n" for line in lines) + "\n"


def _indent(line: str) -> str:
    return " " * (len(line) - len(line.lstrip(" ")))


def _grid(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    table = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    padded = (
        (cell + " " * (w - cell_len(cell)) for cell, w in zip(row, widths, strict=True)) for row in table
    )
    return ["", *(f"  {'  '.join(row)}".rstrip() for row in padded)] if rows else []
