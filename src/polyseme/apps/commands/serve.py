"""`polyseme serve`: the HTTP service and its page."""

import sys
from typing import Annotated

import typer

from polyseme.apps.commands.groups import with_groups
from polyseme.apps.options import TaggerOptions, option
from polyseme.apps.service.policy import Policy
from polyseme.errors import OptionError
from polyseme.options import names


@with_groups
def serve(
    settings: TaggerOptions,
    port: Annotated[int, option("N", "0 takes any free port.", min=0, max=65535)] = 8000,
    host: Annotated[
        str, option("ADDRESS", "Where to listen. Beyond loopback, it needs an API key or --no-auth.")
    ] = "127.0.0.1",
    api_key: Annotated[
        str | None,
        option("KEY", "Requests must bear it. The variable keeps it out of `ps`.", envvar="POLYSEME_API_KEY"),
    ] = None,
    no_auth: Annotated[
        bool, typer.Option("--no-auth", help="Listen beyond loopback with no API key.")
    ] = False,
    allow_host: Annotated[
        list[str] | None, option("NAME", "A name that a proxy gives the service. Repeatable.")
    ] = None,
    allow_methods: Annotated[
        str | None,
        option("NAME,...", "What requests may choose besides --method. Default: all that need no encoder."),
    ] = None,
    max_body: Annotated[int, option("BYTES", "The largest request.", min=1)] = Policy.max_body,
    max_queue: Annotated[int, option("N", "How many requests may wait or run.", min=1)] = Policy.max_queue,
) -> None:
    """Serve the HTTP API, and a page that shows why each word got its sense."""
    try:
        from polyseme.apps.service.app import create_app
        from polyseme.apps.service.guard import is_loopback
        from polyseme.apps.service.server import listen, server_for, url_of
    except ModuleNotFoundError as error:
        raise OptionError(
            f'The service needs {error.name}. In a clone, run: pip install ".[serve]"'
        ) from None

    host, api_key = host.strip("[]"), (api_key or "").strip() or None
    if api_key and not (api_key.isascii() and api_key.isprintable()):
        raise OptionError("The API key must be printable ASCII, since it travels in a header.")
    if api_key and no_auth:
        raise OptionError("Give an API key or --no-auth, not both. POLYSEME_API_KEY counts as a key.")
    if not (is_loopback(host) or api_key or no_auth):
        raise OptionError(
            f"On {host!r}, other machines could use the service. Set an API key with POLYSEME_API_KEY "
            "or --api-key, or give --no-auth to let them in without one."
        )
    methods = None if allow_methods is None else names(allow_methods)
    policy = Policy(methods, api_key, names(allow_host), not is_loopback(host), max_body, max_queue)
    # The port comes first, so that one in use is reported before the tagger is loaded.
    with listen(host, port) as listener:
        server = server_for(create_app(settings, policy), policy)
        print(f"Listening on {url_of(listener)}. Stop with Ctrl-C.", file=sys.stderr, flush=True)
        # A short request gives up the interpreter hundreds of times, and each time a long one keeps it this long.
        sys.setswitchinterval(0.0002)
        server.run([listener])
