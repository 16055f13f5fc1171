"""A real PostgreSQL that stops, crashes or loses its backends, and a Howdah that is stopped, all under load."""

import contextlib
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import ledger
from bounds import within
from cluster import Cluster, psql
from conftest import serving
from harness import Database
from server import eventually


@contextlib.contextmanager
def load(server):
    """Gives the future of what the callers were told."""
    over = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        try:
            yield pool.submit(ledger.make_calls, server, lambda _: not over.is_set())
        finally:
            over.set()


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_a_restart_gives_503_within_3_s_and_service_is_back_within_2_s(mode, record_property):
    with Cluster("fsync = off") as cluster:
        db = Database(cluster, "restarted")
        ledger.define(db)
        with serving(db) as server, load(server) as told:
            eventually(lambda: len(ledger.entries(db)) > 100, "writes")
            cluster.stop(mode)
            for method, target, body in ("GET", "/api/echo?word=a", None), ("POST", "/api/enter", {"id": -1}):
                with within(3):
                    reply = server.request(method, target, body)
                assert (reply.status, reply.headers["Retry-After"]) == (503, "1")
            cluster.start()
            started = time.monotonic()
            with within(2):
                eventually(
                    lambda: server.get("/api/echo?word=a").status == server.get("/ready").status == 200, "service"
                )
            record_property(f"Seconds until service is back after a {mode} stop", round(time.monotonic() - started, 2))
        db.reconnect()
        assert ledger.audit(db, told.result())[ledger.NOT_DONE] > 0


def test_terminated_backends_lose_and_double_no_write(db, serve):
    ledger.define(db)
    dice = random.Random(1)
    with load(serve()) as told:
        for _ in range(30):
            time.sleep(dice.uniform(0.01, 0.15))
            psql(
                db.cluster.admin_url(),
                f"select pg_terminate_backend(pid) from pg_stat_activity where datname = '{db.name}' "
                f"and application_name = 'howdah' order by backend_start limit {dice.randint(1, 16)}",
            )
    assert ledger.audit(db, told.result())[ledger.DONE] > 100


@pytest.mark.parametrize("threads", [1, 2])
def test_sigterm_under_load_loses_no_accepted_call(db, serve, threads):
    ledger.define(db)
    server = serve({"server.threads": threads})
    with load(server) as told:
        eventually(lambda: len(ledger.entries(db)) > 500, "writes")
        server.process.terminate()
        outcomes = ledger.audit(db, told.result())
    # Each caller's last call finds the port closed.
    assert (outcomes[ledger.UNKNOWN], outcomes[ledger.NOT_DONE]) == (0, ledger.CALLERS)
