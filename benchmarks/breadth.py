"""Every method through every interface, in every language, from cold and warm starts. Use an idle machine.

python -m benchmarks.breadth [starts] [cold] [sentence] [interfaces] [europarl] [languages] [--methods ...]
"""

import argparse
import io
import os
import statistics
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from timeit import timeit
from typing import Any

from benchmarks.clocks import command_cost, timed
from benchmarks.interfaces import serving, time_service, time_spacy, time_tag_many
from benchmarks.methods import loaded_lesk
from benchmarks.texts import declaration, japanese, lines_of, paragraphs, sentences
from polyseme import Tagger
from polyseme.display.rows import Style
from polyseme.formats import registry
from polyseme.formats.tagging import tag_entries
from polyseme.lexicon.languages import MAIN_LANGUAGES
from polyseme.options import METHODS
from polyseme.storage.home import data_home

SENTENCE = "The bank raised its interest rates on Monday."
WORDS = {"ants": 10_000, "joint-large": 6_000, "joint": 40_000, "nltk": 50_000}
"""Enough for a few seconds of each method's time."""
Table = Iterator[Iterable[object]]


def words_for(method: str, scale: float) -> int:
    return round(WORDS.get(method, 150_000) * scale)


def starts(methods: list[str], _: float) -> Table:
    yield (
        "whole command, warm",
        "seconds",
        "peak MB",
        "seconds without `--lang`",
        "peak MB",
        "`batch`, seconds",
    )

    def median(*arguments: str) -> tuple[str, str]:
        seconds, _, peak = map(
            statistics.median, zip(*(command_cost(*arguments) for _ in range(3)), strict=True)
        )
        return f"{seconds:.2f}", f"{peak:.0f}"

    yield "`--help`", *median("--help"), "", "", ""
    for method in methods:
        command = ("tag", SENTENCE, "--method", method)
        batch = statistics.median(command_seconds(method, "en", [SENTENCE])[1] for _ in range(3))
        yield f"`{method}`", *median(*command, "--lang", "en"), *median(*command), f"{batch:.2f}"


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
    """By the wall clock, on all cores, from empty caches and less each one's start."""
    yield "a second", "of", "Python", "command", "spaCy", "service", "`batch`"
    for lang in ("en", "de", "ja"):
        for method in methods:
            words = words_for(method, scale)
            unit, size = ("characters", 2 * words) if lang == "ja" else ("words", words)
            seconds = through_each_interface(
                method, lang, japanese(size) if lang == "ja" else lines_of(size, lang)
            )
            yield f"`{method}`", f"{lang} {unit}", *(f"{size / each:,.0f}" for each in seconds)
        if lang == "en":
            words = words_for("nltk", scale)
            yield "`nltk.wsd.lesk`", "en words", f"{words / time_nltk(lines_of(words)):,.0f}", *[""] * 4


def through_each_interface(method: str, lang: str, texts: list[str]) -> list[float]:
    opening, tagger, nlp = declaration(lang)[-200:], warmed(lang, method, None), pipeline(lang, method)
    nlp(opening)
    python, spacy = time_tag_many(tagger, texts).seconds, time_spacy(nlp, texts).seconds
    small = map(min, *(command_seconds(method, lang, [opening]) for _ in range(2)))
    tag, batch = (
        whole - start for whole, start in zip(command_seconds(method, lang, texts), small, strict=True)
    )
    with serving(method) as service:
        time_service(service, [opening], lang=lang)
        return [python, tag, spacy, time_service(service, texts, lang=lang).timing.seconds, batch]


def pipeline(lang: str, method: str) -> Any:
    import spacy

    # spaCy's Japanese tokenizer needs a dictionary of its own.
    nlp = spacy.blank("xx" if lang == "ja" else lang)
    nlp.add_pipe("polyseme", config={"method": method, "lang": lang})
    return nlp


def command_seconds(method: str, lang: str, texts: list[str]) -> tuple[float, float]:
    """Of `polyseme tag`, and of `polyseme batch`."""
    options = ("--lang", lang, "--method", method, "--split", "line")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as output:
        (path := Path(folder, "text.txt")).write_text("\n".join(texts), "utf-8")
        tagged = command_cost("tag", "--input", path, "--format", "jsonl", *options)
        return tagged.seconds, command_cost("batch", folder, output, *options).seconds


def time_nltk(texts: list[str]) -> float:
    """The peer, on every word between spaces."""
    lesk = loaded_lesk()
    return timed(lambda: [lesk(words, word) for words in map(str.split, texts) for word in words]).seconds


def sentence(methods: list[str], _: float) -> Table:
    """The median wait for a sentence that is new to a tagger that has loaded."""
    yield "one sentence, ms", "Python", "spaCy", "service"
    texts = sentences(200)
    for method in methods:
        waits = []
        for tag in (warmed("en", method, None).tag, pipeline("en", method)):
            waits.append([timeit(partial(tag, text), number=1) for text in texts])
        with serving(method) as service:
            waits.append(time_service(service, texts, clients=1).latencies)
        yield f"`{method}`", *(f"{1000 * statistics.median(each):.1f}" for each in waits)


def cpu_seconds(tagger: Tagger, text: str) -> float:
    """From bytes to JSON Lines, as `polyseme tag` does it."""
    results = tag_entries(
        tagger.tag_many, registry.read(io.BytesIO(text.encode()), "text", name="input"), "input"
    )
    return timed(lambda: sum(map(len, registry.write(results, "jsonl", Style())))).cpu_seconds


def warmed(lang: str, method: str, threads: int | None = 1) -> Tagger:
    tagger = Tagger(lang, method, threads=threads, top=1)
    tagger.tag(declaration(lang)[-200:])
    return tagger


def europarl(methods: list[str], scale: float) -> Table:
    languages = ("en", "de", "fr", "es")
    yield "words per CPU-second", *languages
    for method in methods:
        words = words_for(method, scale)
        seconds = (cpu_seconds(warmed(lang, method), paragraphs(lines_of(words, lang))) for lang in languages)
        yield f"`{method}`", *(f"{words / each:,.0f}" for each in seconds)


def languages(methods: list[str], _: float) -> Table:
    """Characters per CPU-second as a share of English's, from empty caches: the best of three readings.

    NLTK's copy of the Declaration is indented, and that space is a third of the Chinese one's characters.
    """
    yield "against English", *(f"`{method}`{kind}" for method in methods for kind in ("", ", unindented"))

    def rate(lang: str, method: str, text: str) -> float:
        return len(text) / min(cpu_seconds(warmed(lang, method), text) for _ in range(3))

    english: list[float] = []
    for lang in dict.fromkeys(("en", *MAIN_LANGUAGES)):
        texts = declaration(lang), "\n".join(map(str.strip, declaration(lang).splitlines()))
        rates = [rate(lang, method, text) for method in methods for text in texts]
        english = english or rates
        shares = (f"{rate / base:.2f}" for rate, base in zip(rates, english, strict=True))
        yield lang, *((f"{rate:,.0f}" for rate in rates) if lang == "en" else shares)


def main() -> None:
    tables: dict[str, Callable[[list[str], float], Table]] = {
        table.__name__: table for table in (starts, cold, sentence, interfaces, europarl, languages)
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
