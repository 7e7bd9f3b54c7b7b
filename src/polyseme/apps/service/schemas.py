"""The service's queries, which FastAPI checks, and its bodies, which `formats.jsonl` checks and these describe."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from polyseme.apps.service.policy import MAX_TOP

Schema = dict[str, Any]


class _Strict(BaseModel):
    # An option that was silently ignored would look as if it had been obeyed.
    model_config = ConfigDict(extra="forbid")


class Choice(_Strict):
    method: str | None = Field(
        None, description="One of the methods that /v1/options lists.", examples=["graph"]
    )
    lang: str | None = Field(None, description="For documents that name no language.", examples=["en"])
    paragraphs: bool = Field(
        False,
        description="The documents are one text's paragraphs, so a heading takes the language around it.",
    )


class TagQuery(Choice):
    top: int = Field(0, ge=0, le=MAX_TOP, description="How many candidates to list for each word.")


class TranslateQuery(TagQuery):
    to: str = Field(min_length=1, description="The language to translate into.", examples=["de"])


class ExplainQuery(Choice):
    start: int = Field(0, ge=0, description="Only words that end after this code point.")
    end: int | None = Field(None, ge=0, description="Only words that start before this code point.")


class LookupQuery(_Strict):
    q: str | None = Field(
        None, description="A dictionary form or an id. Without it: the coverage.", examples=["bank"]
    )
    lang: str | None = Field(None, description="Only this language.", examples=["en"])


def _type(*names: str) -> Schema:
    return {"type": names[0] if len(names) == 1 else list(names)}


def _array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _object(required: Schema, **optional: Schema) -> Schema:
    return {"type": "object", "properties": required | optional, "required": list(required)}


_TEXT, _NUMBER, _MAYBE_TEXT = _type("string"), _type("number"), _type("string", "null")
_OFFSET = {"type": "integer", "minimum": 0}
_SCORES = {"type": "object", "additionalProperties": _NUMBER}
_SENSE = {
    "ili": _MAYBE_TEXT, "definition": _TEXT, "supersense": _MAYBE_TEXT, "sensekey": _TEXT, "guessed": _type("boolean"),
    "hypernym": _TEXT, "meaning": _TEXT,
}  # fmt: skip
_CANDIDATES = _array(_object({"synset": _TEXT, "score": _NUMBER, "lemma": _TEXT, "pos": _TEXT}, **_SENSE))
_WORD = {
    "text": _TEXT, "start": _OFFSET, "end": _OFFSET, "lemma": _TEXT, "pos": _MAYBE_TEXT, "synset": _MAYBE_TEXT,
    "score": _type("number", "null"), "source": _TEXT,
}  # fmt: skip
_TARGET = _object(
    {"start": _OFFSET, "end": _OFFSET}, lemma=_MAYBE_TEXT, pos=_MAYBE_TEXT, synset=_MAYBE_TEXT, id=_MAYBE_TEXT
)
_TAGGED = _object(
    _WORD,
    **_SENSE,
    id=_TEXT,
    spans=_array(_array(_OFFSET)),
    lang=_TEXT,
    meaning_score=_NUMBER,
    translations=_array(_TEXT),
    translation_scores=_array(_NUMBER),
    candidates=_CANDIDATES,
)
_TERM = _object({"lang": _TEXT, "lemma": _TEXT, "weight": _NUMBER, "scores": _SCORES})
_PATH = _object(
    {"nodes": _array(_object({"id": _TEXT, "lemma": _TEXT})), "weight": _NUMBER, "context": _TEXT}
)
_EVIDENCE = {
    "candidates": _CANDIDATES, "voices": {"type": "object", "additionalProperties": _SCORES}, "measure": _TEXT,
    "lscore": _array(_TERM), "paths": _array(_PATH),
}  # fmt: skip
_TOKEN = dict.fromkeys(("text", "pos", "lemma", "bnSynsetId", "wnSynsetOffset", "nltkSynset"), _TEXT)

DOCUMENTS = _array(
    _object(
        {"text": _TEXT},
        id={},
        lang=_MAYBE_TEXT,
        targets=_array(_TARGET) | _type("array", "null"),
        all_words=_type("boolean"),
    )
)
RESULTS = _array(
    _object({"id": {}, "lang": _MAYBE_TEXT, "text": _TEXT, "signature": _TEXT, "words": _array(_TAGGED)})
)
EXPLANATIONS = _array(_object({"id": {}, "words": _array(_object(_WORD | _EVIDENCE))}))
AMUSE = _array(_object({"tokens": _array(_object({"index": _OFFSET} | _TOKEN))}))
HEALTH = _object({"status": _TEXT, "version": _TEXT, "signature": _TEXT, "queued": _OFFSET})
OPTIONS = _object(
    {"method": _TEXT, "lang": _MAYBE_TEXT, "limits": _SCORES, "confidence": _SCORES}
    | dict.fromkeys(("methods", "languages"), _array(_TEXT))
)
LOOKUP = _type("object")

_REFUSALS = {
    401: "The API key is missing or wrong.",
    403: "The request comes from another site's page, or under a foreign Host.",
    422: "A field is wrong, and `detail` names it.",
}
_BODY_REFUSALS = {
    400: "The body is not JSON in UTF-8.",
    413: "The request is over a limit of size.",
    429: "The queue is full.",
    503: "The method's data is missing.",
}


def described(result: Schema, documents: bool = False, more: dict[int, str] | None = None) -> dict[str, Any]:
    """A route's arguments for the OpenAPI document. With `documents`, it takes an array of them."""
    refusals = _REFUSALS | (_BODY_REFUSALS if documents else {}) | (more or {})
    responses = {
        status: _json(_object({"detail": _TEXT}), description=why) for status, why in refusals.items()
    }
    example = [{"text": "Bank bonuses are paid in stock.", "lang": "en"}]
    body = {"requestBody": _json(DOCUMENTS | {"examples": [example]}, required=True)}
    return {"responses": {200: _json(result)} | responses, "openapi_extra": body if documents else None}


def _json(schema: Schema, **fields: Any) -> Schema:
    return {"content": {"application/json": {"schema": schema}}, **fields}
