"""The API. Each route hands a `Tagger` call to the workers, and answers in the command line's JSON."""

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from polyseme.apps.service import schemas
from polyseme.apps.service.amuse import Amuse
from polyseme.apps.service.policy import MAX_EXPLAINED_CHARS, MAX_TOP, Policy
from polyseme.apps.service.schemas import described
from polyseme.apps.service.wire import answer, covered, language, read_passages
from polyseme.apps.service.workers import SHORT_CHARS, Task, Workers
from polyseme.display.html import CONFIDENCE
from polyseme.document import Document, Passage
from polyseme.errors import InputError
from polyseme.formats import explanations, jsonl
from polyseme.lexicon.languages import MAIN_LANGUAGES
from polyseme.lexicon.lookup import look_up, overview
from polyseme.tagger import Tagger
from polyseme.text.surroundings import Surroundings
from polyseme.version import __version__


def add_tagging(app: FastAPI, workers: Workers, policy: Policy, amuse: Amuse) -> None:
    lexicon = workers.default.lexicon

    async def passages_of(request: Request, query: schemas.Choice) -> list[Passage]:
        passages = await read_passages(request, policy.max_body, lexicon, query.lang)
        if workers.default.lang or all(passage.lang for passage in passages):
            return passages
        # A document whose language is in doubt follows its neighbours, and doesn't fail the others.
        placed = Surroundings(workers.default.pipeline.identifier, records=not query.paragraphs)(passages)
        is_short = sum(len(passage.text) + 100 for passage in passages) <= SHORT_CHARS
        return list(placed) if is_short else await run_in_threadpool(list, placed)

    async def tagged(request: Request, query: schemas.TagQuery, to: str | None) -> Response:
        top = query.top

        def call(tagger: Tagger, passages: Iterable[Passage]) -> Iterator[Document]:
            tagger = tagger.with_top(top)
            return tagger.translate_many(passages, to) if to else tagger.tag_many(passages)

        record = partial(jsonl.to_record, top=query.top)
        passages = await passages_of(request, query)
        return await workers.run(request, Task(query.method, (top, to), call, passages, record, to))

    @app.post("/v1/tag", **described(schemas.RESULTS, documents=True))
    async def tag(request: Request, query: Annotated[schemas.TagQuery, Query()]) -> Response:
        """Give each word of each document its sense."""
        return await tagged(request, query, None)

    @app.post("/v1/translate", **described(schemas.RESULTS, documents=True))
    async def translate(request: Request, query: Annotated[schemas.TranslateQuery, Query()]) -> Response:
        """Tag, and give each word its translations in context, best first."""
        return await tagged(request, query, language(lexicon, "query.to", query.to))

    @app.post("/v1/explain", **described(schemas.EXPLANATIONS, documents=True))
    async def explain(request: Request, query: Annotated[schemas.ExplainQuery, Query()]) -> Response:
        """The evidence for each word from `start` to `end`: the voices, the translations and the paths."""
        span = first, last = query.start, sys.maxsize if query.end is None else query.end
        if last <= first:
            raise HTTPException(
                422, f"query.end: it is exclusive, so it must be above start, which is {first}."
            )
        passages = await passages_of(request, query)
        if (
            covered(passages, lambda start, end: min(end, last) - max(start, first), True)
            > MAX_EXPLAINED_CHARS
        ):
            raise HTTPException(
                413,
                f"text: at most {MAX_EXPLAINED_CHARS:,} characters are explained at a time. "
                "Choose a part of it with the query's start and end.",
            )

        def call(tagger: Tagger, passages: Iterable[Passage]) -> Iterator[dict[str, Any]]:
            for passage in passages:
                words = map(explanations.to_record, tagger.explain(passage, span))
                yield {"id": passage.id, "words": list(words)}

        return await workers.run(request, Task(query.method, None, call, passages, dict))

    @app.post("/api/model", **described(schemas.AMUSE, documents=True))
    async def amuse_wsd(request: Request, query: Annotated[schemas.Choice, Query()]) -> Response:
        """AMuSE-WSD's interface. BabelNet ids need the service's `--id-map`."""
        passages = await passages_of(request, query)
        return await workers.run(
            request, Task(query.method, (1, None), Tagger.tag_many, passages, amuse.record)
        )


def add_information(app: FastAPI, workers: Workers, policy: Policy) -> None:
    tagger = workers.default

    @app.get("/v1/lexicon", **described(schemas.LOOKUP, more={404: "The lexicon has no such word or id."}))
    def lexicon(query: Annotated[schemas.LookupQuery, Query()]) -> Response:
        """A word's senses, or a synset's lemmas in every language, as `polyseme lexicon --json` gives them."""
        store = tagger.lexicon
        lang = language(store, "query.lang", query.lang)
        try:
            return answer(overview(store, lang) if query.q is None else look_up(store, query.q, lang))
        except InputError as error:
            raise HTTPException(404, f"query.q: {error}") from error

    @app.get("/v1/options", **described(schemas.OPTIONS))
    async def options() -> Response:
        """The defaults, the methods and main languages that a request may choose, and the limits."""
        limits = {"body_bytes": policy.max_body, "queue": policy.max_queue}
        return answer(
            {
                "method": tagger.method,
                "methods": workers.methods,
                "lang": tagger.lang,
                "languages": list(dict.fromkeys(filter(None, [*MAIN_LANGUAGES, tagger.lang]))),
                "limits": limits | {"top": MAX_TOP, "explained_characters": MAX_EXPLAINED_CHARS},
                "confidence": CONFIDENCE,
            }
        )

    @app.get("/health", **described(schemas.HEALTH))
    @app.get("/v1/health", include_in_schema=False)
    async def health() -> Response:
        """Answers once the default method is loaded, however long the queue is. It needs no API key."""
        return answer(
            {"status": "ok", "version": __version__, "signature": tagger.signature, "queued": workers.queued}
        )
