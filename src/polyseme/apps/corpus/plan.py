"""Comparing the inputs and settings with an earlier run's records, to see what is left to do."""

from collections.abc import Callable
from typing import NamedTuple

from polyseme.apps.corpus.folder import Folder
from polyseme.apps.corpus.inputs import Input
from polyseme.apps.corpus.job import Description, differences
from polyseme.apps.corpus.ledger import Done, Ledger, Manifest, digest, parts_key
from polyseme.engine.pipeline import BATCH_CHARS, BATCH_DOCUMENTS
from polyseme.errors import InputError, OptionError

_REDO = "Give --redo to replace what was made before, or give another OUTPUT_DIR."
_MOVE = "Move that away, or give another OUTPUT_DIR."
_CHUNK_CHARS = {"joint": 20_000, "joint-large": 4_000, "ants": 4_000}
"""Under a second of each slow method's work, so that the workers end together."""


class Plan(NamedTuple):
    manifest: Manifest
    pending: list[Input]
    done: list[Done]


def output_name(input: str, settings: Description) -> str:
    return f"{input}.{settings['format']}"


def plan(
    source: Folder,
    inputs: list[Input],
    ledger: Ledger,
    settings: Description,
    method: str,
    redo: bool,
    note: Callable[[str], None],
) -> Plan:
    """Every refusal comes before the first change, so that a refused run leaves the output as it was."""
    output, names = ledger.folder, {input.name for input in inputs}
    earlier, begun = ledger.manifest(), ledger.begun()
    records = list(ledger.finished())
    made = [done for done in records if output.exists(done.output)]
    # A run that resumes keeps the sizes that it began with.
    same = earlier and earlier.settings == settings
    chars = _CHUNK_CHARS.get(method, BATCH_CHARS)
    manifest = earlier if earlier and same else Manifest(settings, chars, BATCH_DOCUMENTS)
    if earlier and not same and (made or begun) and not redo:
        raise OptionError(
            f"{output} was made with other settings: {differences(earlier.settings, settings)}. {_REDO}"
        )

    def changed(done: Done) -> bool:
        return done.settings_checksum != digest(settings) or (
            done.input in names and source.checksum(done.input) != done.input_checksum
        )

    stale = {done for done in made if changed(done)}
    kept = {done.input: done for done in made if done not in stale}
    pending = [input for input in inputs if input.name not in kept]
    stale_parts = {
        input.name: key
        for input in pending
        if (key := begun.get(digest(input.name)))
        and key != parts_key(input.name, source.checksum(input.name), manifest)
    }
    if not redo and (altered := {done.input for done in stale} | set(stale_parts)):
        raise InputError(f"Changed in {source} since the last run: {_some(altered)}. {_REDO}")
    _refuse_losses(output, made, stale, names)
    ours = {done.output for done in stale}
    wanted = {output_name(input.name, settings) for input in pending} - ours
    if taken := {name for name in wanted if output.exists(name)}:
        raise OptionError(f"{output} has {_some(taken)} already, which this run didn't write. {_MOVE}")

    for done in records:
        if done in stale:
            output.remove(done.output)
        if done.input not in kept:
            ledger.forget(done.input)
        elif done.input not in names:
            note(f"Kept {done.output}, whose input is gone.")
    if not same:
        ledger.drop_parts()
        ledger.save_manifest(manifest)
    for key in [*stale_parts.values(), *filter(None, (begun.get(digest(name)) for name in kept))]:
        ledger.drop_parts(key)
    return Plan(manifest, pending, [done for done in kept.values() if done.input in names])


def _refuse_losses(output: Folder, made: list[Done], stale: set[Done], names: set[str]) -> None:
    # Outputs are many times the size of the corpus, so only one that is about to be removed is read.
    if edited := {
        done.output
        for done in made
        if (done.input in names and output.fs.size(output.path(done.output)) != done.size)
        or (done in stale and output.checksum(done.output) != done.checksum)
    }:
        raise OptionError(f"Changed in {output} since it was written: {_some(edited)}. {_MOVE}")
    if orphans := {done.output for done in stale if done.input not in names}:
        raise OptionError(
            f"{output} has {_some(orphans)}, with other settings and no input to redo it from. {_MOVE}"
        )


def _some(names: set[str]) -> str:
    return ", ".join(sorted(names)[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
