"""Puts the service together: the API, the page, the guard, and one form for every error."""

from importlib.resources import files
from itertools import islice
from pathlib import PurePath
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from polyseme.apps.options import TaggerOptions
from polyseme.apps.service.amuse import Amuse
from polyseme.apps.service.guard import Guard
from polyseme.apps.service.policy import Policy
from polyseme.apps.service.routes import add_information, add_tagging
from polyseme.apps.service.wire import HEADERS, refusal
from polyseme.apps.service.workers import Workers
from polyseme.document import Passage
from polyseme.errors import DataError, PolysemeError
from polyseme.version import __version__

# By hand, because `mimetypes` reads Windows's registry, which can call a script plain text.
_MEDIA = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


def create_app(options: TaggerOptions, policy: Policy) -> FastAPI:
    """Loads the default method and tags some words, so that the first request doesn't wait for either."""
    workers = Workers(options, policy)
    tagger = workers.default
    lang = tagger.lang or "en"
    tagger.tag(Passage(" ".join(key for _, key in islice(tagger.lexicon.words(lang), 0, 200, 10)), lang=lang))
    if not tagger.lang:
        tagger.pipeline.identifier.sure("Which language is this in? Zorbly.")
    app = FastAPI(
        title="Polyseme",
        summary="Multilingual word sense disambiguation: text in, a WordNet sense for each word out.",
        version=__version__,
        # Both viewers load their scripts from other sites.
        docs_url=None,
        redoc_url=None,
        # A trace would hold the query, and a logged exception its message.
        telemetry={"tracing": False, "logs": False},
        exception_handlers={
            HTTPException: _refuse,
            RequestValidationError: _refuse_query,
            PolysemeError: _refuse_task,
        },
    )
    add_tagging(app, workers, policy, Amuse(tagger, mapped=bool(options.files)))
    add_information(app, workers, policy)
    _add_page(app)
    app.add_middleware(Guard, policy=policy)
    if policy.api_key:
        _declare_key(app.openapi())
    return app


def _declare_key(document: dict[str, Any]) -> None:
    document.setdefault("components", {})["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{"key": []}]
    document["paths"]["/health"]["get"]["security"] = []


def _add_page(app: FastAPI) -> None:
    """The files are read once, so no request ever leads to a path."""
    found = [
        *(files("polyseme.apps.service") / "page").iterdir(),
        files("polyseme.display") / "annotated.css",
    ]
    assets = {file.name: file.read_bytes() for file in found if PurePath(file.name).suffix in _MEDIA}

    @app.get("/page/{name}", include_in_schema=False)
    async def asset(name: str) -> Response:
        if name not in assets:
            raise HTTPException(404)
        return Response(assets[name], headers=HEADERS, media_type=_MEDIA[PurePath(name).suffix])

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return await asset("index.html")


async def _refuse(_: Request, error: HTTPException) -> Response:
    return refusal(error.status_code, error.detail, error.headers)


async def _refuse_query(_: Request, error: RequestValidationError) -> Response:
    return refusal(
        422, " ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors())
    )


async def _refuse_task(_: Request, error: PolysemeError) -> Response:
    return refusal(503 if isinstance(error, DataError) else 422, str(error))
