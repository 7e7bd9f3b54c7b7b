import threading
from contextlib import contextmanager

import httpx
import pytest
from outside import need_extra

from polyseme.apps.options import TaggerOptions
from polyseme.apps.service.policy import Policy


@contextmanager
def running(policy=None, **options):
    need_extra("serve", "fastapi")
    from polyseme.apps.service.app import create_app
    from polyseme.apps.service.server import listen, server_for, url_of

    policy = policy or Policy()
    server = server_for(create_app(TaggerOptions(**{"method": "frequent"} | options), policy), policy)
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx.Client(base_url=url_of(listener), timeout=300, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def serve():
    """Starts a service on loopback, and gives a client of it."""
    return running


@pytest.fixture(scope="session")
def client():
    with running(Policy(methods=("frequent", "plength")), method="graph") as client:
        yield client
