"""Bodies in and out, in the same JSON as the command line's."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from polyseme.document import Passage
from polyseme.errors import InputError, OptionError
from polyseme.formats import jsonl
from polyseme.lexicon.store import Lexicon

# Another site's page can neither frame ours nor have a browser take an answer for a script.
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
JSON = "application/json"


def answer(value: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(jsonl.dumps(value), status, {**HEADERS, **(headers or {})}, JSON)


def refusal(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    return answer({"detail": detail}, status, headers)


@contextmanager
def naming(field: str) -> Iterator[None]:
    """Turns an error of the caller's into a 422 that says where it is."""
    try:
        yield
    except (InputError, OptionError) as error:
        raise HTTPException(422, f"{field}: {error}") from error


def language(lexicon: Lexicon, field: str, tag: str | None) -> str | None:
    with naming(field):
        return lexicon.language(tag) if tag else None


async def read_passages(request: Request, limit: int, lexicon: Lexicon, lang: str | None) -> list[Passage]:
    """The body's documents. `lang` is for those that name none. The Content-Type isn't looked at."""
    lang = language(lexicon, "query.lang", lang)
    records = _parse(await _body(request, limit))
    passages = []
    for number, record in enumerate(records):
        with naming(f"body[{number}]"):
            passage = jsonl.from_record(record)
        own = language(lexicon, f"body[{number}].lang", passage.lang)
        passages.append(passage if own or not lang else replace(passage, lang=lang))
    # Each result repeats its target's text, so a small body could ask for a huge answer.
    if covered(passages, lambda start, end: end - start, whole=False) > limit:
        raise HTTPException(413, f"targets: together they are over the limit of {limit:,} characters.")
    return passages


def covered(passages: list[Passage], size: Callable[[int, int], int], whole: bool) -> int:
    """The total size of the targets and, with `whole`, of each text that has none."""
    total = 0
    for passage in passages:
        length = len(passage.text)
        if passage.targets is None and whole:
            total += max(size(0, length), 0)
        total += sum(max(size(max(t.start, 0), min(t.end, length)), 0) for t in passage.targets or ())
    return total


async def _body(request: Request, limit: int) -> bytearray:
    declared = request.headers.get("content-length", "")
    body = bytearray()
    try:
        if not (declared.isdecimal() and int(declared) > limit):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    break
            else:
                return body
    except ClientDisconnect:
        raise HTTPException(400, "body: the connection closed before its end.") from None
    raise HTTPException(
        413, f"body: it is over the limit of {limit:,} bytes. Send fewer documents at a time."
    )


def _parse(body: bytearray) -> list[Any]:
    try:
        records = jsonl.loads(body.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise HTTPException(400, f"body: byte {error.start} is not UTF-8. Send JSON in UTF-8.") from None
    except InputError as error:
        raise HTTPException(400, f"body: {error}") from None
    if not isinstance(records, list):
        raise HTTPException(422, 'body: send an array of documents, such as [{"text": "..."}].')
    return records
