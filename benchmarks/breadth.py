"""Every method through every interface, in every language, from cold and warm starts. Use an idle machine.

python -m benchmarks.breadth [starts] [cold] [interfaces] [europarl] [languages] [--methods ...] [--scale X]
"""

import argparse
import io
import os
import statistics
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.clocks import command_cost, timed
from benchmarks.interfaces import serving, time_service, time_spacy, time_tag_many
from benchmarks.texts import declaration, lines_of, paragraphs
from polyseme import Tagger
from polyseme.formats import registry
from polyseme.formats.entry import Style
from polyseme.formats.tagging import tag_entries
from polyseme.home import data_home
from polyseme.lexicon.languages import MAIN_LANGUAGES
from polyseme.options import METHODS

SENTENCE = "The bank raised its interest rates on Monday."
WORDS = {"ants": 800, "joint-large": 1_500, "joint": 15_000, "lesk": 20_000}
"""Enough for a few seconds of each method's time."""
Table = Iterator[Iterable[object]]


def words_for(method: str, scale: float) -> int:
    return round(WORDS.get(method, 40_000) * scale)


def starts(methods: list[str], _: float) -> Table:
    yield "whole command, warm", "seconds", "peak MB", "seconds without `--lang`", "peak MB"

    def median(*arguments: str) -> tuple[str, str]:
        seconds, _, peak = map(
            statistics.median, zip(*(command_cost(*arguments) for _ in range(3)), strict=True)
        )
        return f"{seconds:.2f}", f"{peak:.0f}"

    yield "`--help`", *median("--help"), "", ""
    for method in methods:
        command = ("tag", SENTENCE, "--method", method)
        yield f"`{method}`", *median(*command, "--lang", "en"), *median(*command)


def cold(methods: list[str], _: float) -> Table:
    """From an empty data folder and no compiled kernels, with the downloads at hand. Each row follows the last."""
    yield "first command", "seconds", "peak MB"
    with tempfile.TemporaryDirectory() as home:
        sources = os.pathsep.join([str(data_home()), os.environ.get("NLTK_DATA", "")])
        run = partial(command_cost, POLYSEME_HOME=home, NLTK_DATA=sources, NUMBA_CACHE_DIR=home)
        commands = {"the lexicon": ("lexicon", "bank")}
        commands |= {
            f"`{method}`": ("tag", SENTENCE, "--lang", "en", "--method", method) for method in methods
        }
        for name, arguments in commands.items():
            cost = run(*arguments)
            yield name, f"{cost.seconds:.0f}", f"{cost.peak_mb:.0f}"


def interfaces(methods: list[str], scale: float) -> Table:
    """English words a second by the wall clock, on all cores, from empty caches and less each one's start."""
    import spacy

    yield "words a second", "Python", "command", "spaCy", "service", "`batch`", "one sentence by Python, ms"
    for method in methods:
        words = words_for(method, scale)
        texts, nlp = lines_of(words), spacy.blank("en")
        nlp.add_pipe("polyseme", config={"method": method})
        tagger = Tagger("en", method)
        tagger.tag(SENTENCE), nlp(SENTENCE)
        seconds = [time_tag_many(tagger, texts).seconds]
        with tempfile.TemporaryDirectory() as scratch:
            options = ("--lang", "en", "--method", method, "--split", "line")
            commands = []
            for name, lines in (("small", [SENTENCE]), ("large", texts)):
                Path(scratch, name).mkdir()
                path = Path(scratch, name, "text.txt")
                path.write_text("\n".join(lines), "utf-8")
                tagged = command_cost("tag", "--input", path, "--format", "jsonl", *options)
                commands.append((tagged, command_cost("batch", path.parent, f"{path.parent}-out", *options)))
        tag, batch = (large.seconds - small.seconds for small, large in zip(*commands, strict=True))
        seconds += [tag, time_spacy(nlp, texts).seconds]
        with serving(method) as service:
            time_service(service, [SENTENCE])
            seconds += [time_service(service, texts).timing.seconds, batch]
        single = statistics.median(timed(partial(tagger.tag, text)).seconds for text in texts[:9])
        yield f"`{method}`", *(f"{words / each:,.0f}" for each in seconds), f"{1000 * single:.1f}"


def cpu_seconds(tagger: Tagger, text: str) -> float:
    """From bytes to JSON Lines, as `polyseme tag` does it."""
    results = tag_entries(
        tagger.tag_many, registry.read(io.BytesIO(text.encode()), "text", name="input"), "input"
    )
    return timed(lambda: sum(map(len, registry.write(results, "jsonl", Style())))).cpu_seconds


def warmed(lang: str, method: str) -> Tagger:
    tagger = Tagger(lang, method, threads=1, top=1)
    tagger.tag(declaration(lang)[-200:])
    return tagger


def europarl(methods: list[str], scale: float) -> Table:
    languages = ("en", "de", "fr", "es")
    yield "words per CPU-second", *languages
    for method in methods:
        words = words_for(method, 2.5 * scale)
        seconds = (cpu_seconds(warmed(lang, method), paragraphs(lines_of(words, lang))) for lang in languages)
        yield f"`{method}`", *(f"{words / each:,.0f}" for each in seconds)


def languages(methods: list[str], _: float) -> Table:
    """Characters per CPU-second as a share of English's: on a first reading, and once its words are cached."""
    yield (
        "against English",
        *(f"`{method}`, {reading}" for method in methods for reading in ("first", "again")),
    )
    english: list[float] = []
    for lang in dict.fromkeys(("en", *MAIN_LANGUAGES)):
        text, taggers = declaration(lang), (warmed(lang, method) for method in methods)
        rates = [len(text) / cpu_seconds(tagger, text) for tagger in taggers for _ in range(2)]
        english = english or rates
        shares = (f"{rate / base:.2f}" for rate, base in zip(rates, english, strict=True))
        yield lang, *((f"{rate:,.0f}" for rate in rates) if lang == "en" else shares)


def main() -> None:
    tables: dict[str, Callable[[list[str], float], Table]] = {
        table.__name__: table for table in (starts, cold, interfaces, europarl, languages)
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="*", help="by default, all")
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=METHODS)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies each corpus's size")
    arguments = parser.parse_args()
    for name in arguments.tables or tables:
        for number, row in enumerate(map(list, tables[name](arguments.methods, arguments.scale))):
            print("| " + " | ".join(map(str, row)) + " |", flush=True)
            if not number:
                print("|---|" + "--:|" * (len(row) - 1))
        print()


if __name__ == "__main__":
    main()
