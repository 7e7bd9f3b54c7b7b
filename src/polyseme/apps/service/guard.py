"""Who may ask, and what is logged when an answer fails."""

import logging
import traceback
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from polyseme.apps.service.policy import Policy
from polyseme.apps.service.wire import refusal

_log = logging.getLogger("polyseme.service")
_PUBLIC = ("/", "/health", "/v1/health", "/openapi.json")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _hostname(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


class Guard:
    """Plain ASGI, since Starlette's `BaseHTTPMiddleware` starts a task for each request."""

    def __init__(self, app: ASGIApp, policy: Policy) -> None:
        self._app = app
        self._policy = policy
        self._hosts = {host.lower().strip("[]") for host in policy.hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            await (self._refusal(scope["path"], Headers(scope=scope)) or self._app)(scope, receive, send)
        except Exception as error:
            # An exception's message may quote the text, so only its type and place are logged.
            frames = "".join(traceback.format_tb(error.__traceback__))
            _log.error("A request failed with %s:\n%s", type(error).__name__, frames)
            await refusal(500, "The service failed. Its log says where.")(scope, receive, send)

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        # A site can point its own name at loopback, and then its page counts as ours but for this header.
        host = headers.get("host", "")
        name = _hostname(f"//{host}")
        if not (self._policy.any_host or name in self._hosts or is_loopback(name)):
            return refusal(
                403,
                "The Host header isn't a name of this service. Its operator can add one with --allow-host.",
            )
        if self._from_another_site(headers, host) and path != "/":
            return refusal(
                403, "The Origin of this request is another site's page, which may not use this service."
            )
        key = self._policy.api_key
        if key and not (path in _PUBLIC or path.startswith("/page/")):
            scheme, _, token = headers.get("authorization", "").partition(" ")
            given = headers.get("x-api-key") or (token.strip() if scheme.lower() == "bearer" else "")
            if not compare_digest(given.encode("latin-1"), key.encode()):
                return refusal(
                    401,
                    "Give the service's API key in the header `Authorization: Bearer KEY`, or in X-API-Key.",
                    {"WWW-Authenticate": "Bearer"},
                )
        return None

    def _from_another_site(self, headers: Headers, host: str) -> bool:
        if (origin := headers.get("origin")) is None:
            # A browser names no origin for an image or a script, but still says whose page asked.
            return headers.get("sec-fetch-site") in ("cross-site", "same-site")
        return origin.partition("://")[2].lower() != host.lower() and _hostname(origin) not in self._hosts
