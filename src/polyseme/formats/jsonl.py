"""JSON Lines: one object for each document, in and out. A JSON array of such objects is read too."""

import json
import math
import re
import reprlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

import orjson

from polyseme.display.rows import Style
from polyseme.document import Document, Passage, Target
from polyseme.errors import InputError
from polyseme.formats.entry import Entry, Results, encode
from polyseme.limits import MAX_DOCUMENT_CHARS, MAX_JSON_DEPTH, MAX_LINE_CHARS, document_too_long
from polyseme.storage.decoding import BOM, Source, joined, name_of, salvage_lines, strictly
from polyseme.word import Candidate, Sense, Word

OWN_FIELDS = frozenset({"id", "lang", "text", "signature", "words"})
_NOT_SPACE = re.compile(r"\S")
_TOO_DEEP = f"the JSON is nested over the limit of {MAX_JSON_DEPTH} deep."


def _finite(literal: str) -> float:
    if math.isinf(number := float(literal)):
        raise ValueError(f"the number {literal[:20]} is too large")
    return number


# orjson would round integers of over 64 bits, and refuse lone surrogates. Python's own writer puts NaN for a
# missing value, which is not JSON, so it comes out as null.
_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=lambda _: None)


def loads(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(f"malformed JSON at column {error.colno} ({error.msg}).") from error
    except (ValueError, RecursionError) as error:
        raise InputError(_unusable(error)) from error


def _unusable(error: Exception) -> str:
    return (
        _TOO_DEEP if isinstance(error, RecursionError) else f"unusable JSON ({str(error).partition(':')[0]})."
    )


def dumps(value: Any) -> bytes:
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:
        # A lone surrogate, or an integer of over 64 bits.
        return encode(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def records(
    source: Source, encoding: str | None = None, name: str | None = None
) -> Iterator[tuple[int, Any]]:
    """The value on each line that isn't blank, with the line's number."""
    return strictly(_values(source, encoding, name or name_of(source)))


def _values(source: Source, encoding: str | None, name: str) -> Iterator[tuple[int, Any] | InputError]:
    lines = enumerate(salvage_lines(source, encoding, name), 1)
    opening = list(islice(((number, line) for number, line in lines if str(line).strip()), 1))
    first = str(opening[0][1]).strip() if opening else ""
    opening += islice(lines, int(first == "{"))
    if first.startswith("[") and first.endswith("]"):
        yield from _in_array([first], opening.pop()[0], name)
    elif first.startswith("[") or (first == "{" and str(opening[-1][1]).lstrip().startswith('"')):
        yield from _in_array((line for _, line in chain(opening, lines)), opening[0][0], name)
        return
    for number, line in chain(opening, lines):
        if isinstance(line, InputError):
            yield line
        # Files that were joined end to end keep their byte order marks.
        elif line := line.removeprefix(BOM).rstrip():
            try:
                yield number, loads(line)
            except InputError as error:
                yield InputError(
                    f"{name}, line {number}: {error} JSON Lines has one whole object on each line."
                )


def _in_array(
    lines: Iterable[str | InputError], number: int, name: str
) -> Iterator[tuple[int, Any] | InputError]:
    """The items of a JSON array, or one object laid out over several lines. `number` is the first line's."""
    try:
        text = joined(
            strictly(lines), MAX_LINE_CHARS, name, "Write it as JSON Lines, with an object on each line."
        )
    except InputError as error:
        yield error
        return
    first, is_array = number, text.lstrip().startswith("[")
    at = counted = _skip(text, text.index("[") + 1 if is_array else 0)
    number += text.count("\n", 0, at)
    try:
        more = not text.startswith("]", at)
        while more:
            number, counted = number + text.count("\n", counted, at), at
            value, end = _DECODER.raw_decode(text, at)
            yield number, value
            more = is_array and text.startswith(",", at := _skip(text, end))
            at = _skip(text, at + 1 if more else end)
        if text[at:].rstrip() != "]" * is_array:
            raise json.JSONDecodeError("Expecting ',' or the end", text, at)
    except json.JSONDecodeError as error:
        yield InputError(
            f"{name}, line {first + error.lineno - 1}: malformed JSON at column {error.colno} ({error.msg})."
        )
    except (ValueError, RecursionError) as error:
        yield InputError(f"{name}, line {number}: {_unusable(error)}")


def _skip(text: str, at: int) -> int:
    return match.start() if (match := _NOT_SPACE.search(text, at)) else len(text)


def entries(source: Source, encoding: str | None = None, name: str | None = None) -> Iterator[Entry]:
    return strictly(salvage(source, encoding, name))


def salvage(
    source: Source, encoding: str | None = None, name: str | None = None
) -> Iterator[Entry | InputError]:
    name = name or name_of(source)
    for item in _values(source, encoding, name):
        if isinstance(item, InputError):
            yield item
            continue
        number, record = item
        try:
            yield Entry(from_record(record), number)
        except InputError as error:
            yield InputError(f"{name}, line {number}: {error}")


def from_record(record: Any) -> Passage:
    """Check a parsed object. `targets` also passes through, so that a result can be tagged again alike."""
    if not isinstance(record, dict):
        raise InputError(f'expected an object such as {{"text": "..."}}, found {_shown(record)}.')
    if "text" not in record:
        raise InputError(f'the object has no "text". Its fields are {_shown(list(record))}.')
    text, targets = record["text"], record.get("targets")
    if not isinstance(text, str):
        raise InputError(f'"text" must be a string, not {_shown(text)}.')
    if len(text) > MAX_DOCUMENT_CHARS:
        raise document_too_long('"text"')
    extra = {field: value for field, value in record.items() if field not in OWN_FIELDS}
    _check_depth([record.get("id"), *extra.values()])
    if targets is not None:
        if not isinstance(targets, list):
            raise InputError(f'"targets" must be a list, not {_shown(targets)}.')
        targets = tuple(map(_target, targets))
    return Passage(
        text,
        record.get("id"),
        _string(record, "lang"),
        targets,
        extra=extra,
        all_words=record.get("all_words") is True,
    )


def _check_depth(level: list[Any]) -> None:
    for _ in range(MAX_JSON_DEPTH):
        nested = [value.values() if isinstance(value, dict) else value for value in level if _nests(value)]
        if not nested:
            return
        level = [value for values in nested for value in values]
    raise InputError(_TOO_DEEP)


def _nests(value: Any) -> bool:
    return isinstance(value, dict | list)


def _target(fields: Any) -> Target:
    if not isinstance(fields, dict):
        raise InputError(f'a target must be an object with "start" and "end", not {_shown(fields)}.')
    target_id = fields.get("id")
    return Target(
        _offset(fields, "start"),
        _offset(fields, "end"),
        _string(fields, "lemma"),
        _string(fields, "pos"),
        _string(fields, "synset"),
        str(target_id) if type(target_id) is int else _string(fields, "id"),
    )


def _offset(fields: dict[str, Any], name: str) -> int:
    value = fields.get(name)
    # Data frames write whole numbers as 4.0 once a column has a gap, and converters from CSV as "4".
    if isinstance(value, str) and value.isdecimal() and len(value) < 20:
        return int(value)
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    raise InputError(f'a target\'s "{name}" must be a whole number, not {_shown(value)}.')


def _string(fields: dict[str, Any], name: str) -> str | None:
    value = fields.get(name)
    if value is not None and not isinstance(value, str):
        raise InputError(f'"{name}" must be a string, not {_shown(value)}.')
    return (value or "").strip() or None


def _shown(value: Any) -> str:
    return "null" if value is None else reprlib.repr(value)


def to_record(
    document: Document, top: int = 0, spell: Callable[[Sense], str] | None = None
) -> dict[str, Any]:
    """With `top`, words list that many candidates. With `spell`, each sense also has an `answer`."""
    record = {"id": document.id, "lang": document.lang, "text": document.text}
    record.update((field, value) for field, value in document.extra.items() if field not in OWN_FIELDS)
    record["signature"] = document.signature
    record["words"] = [_word(word, top, spell) for word in document.words]
    return record


def _word(word: Word, top: int, spell: Callable[[Sense], str] | None) -> dict[str, Any]:
    (
        text,
        start,
        end,
        lemma,
        pos,
        sense,
        score,
        source,
        candidates,
        spans,
        target,
        translations,
        scores,
        guessed,
        lang,
        meaning,
        meaning_score,
    ) = word
    record: dict[str, Any] = {
        "text": text,
        "start": start,
        "end": end,
        "lemma": lemma,
        "pos": pos,
        "synset": None,
        "score": score,
        "source": source,
    }
    if sense:
        record["synset"], record["ili"], record["definition"], record["supersense"], key, hypernym, _ = sense
        if meaning:
            record["meaning"], record["meaning_score"] = meaning, meaning_score
        if hypernym:
            record["hypernym"] = hypernym
        if key:
            record["sensekey"] = key
        if spell:
            record["answer"] = spell(sense)
        if guessed:
            record["guessed"] = True
    if lang:
        record["lang"] = lang
    if target is not None:
        record["id"] = target
    if spans:
        record["spans"] = [list(span) for span in spans]
    if translations is not None:
        record["translations"], record["translation_scores"] = list(translations), list(scores or ())
    if top:
        record["candidates"] = [_candidate(candidate, spell) for candidate in candidates[:top]]
    return record


def _candidate(candidate: Candidate, spell: Callable[[Sense], str] | None) -> dict[str, Any]:
    sense, score, lemma, pos, guessed, meaning = candidate
    record: dict[str, Any] = {
        "synset": sense.id,
        "score": score,
        "lemma": lemma,
        "pos": pos,
        "ili": sense.ili,
        "definition": sense.definition,
        "supersense": sense.supersense,
    }
    if meaning:
        record["meaning"] = meaning
    if sense.hypernym:
        record["hypernym"] = sense.hypernym
    if sense.sensekey:
        record["sensekey"] = sense.sensekey
    if spell:
        record["answer"] = spell(sense)
    if guessed:
        record["guessed"] = True
    return record


def write(results: Results, style: Style) -> Iterator[bytes]:
    for _, document in results:
        yield dumps(to_record(document, style.top, style.spell)) + b"\n"
