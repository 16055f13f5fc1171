import contextlib
import itertools
import json

import pytest

from bounds import LONG
from cluster import Cluster
from harness import Database, Howdah, run_command
from identities import make_login

NUMBERS = itertools.count()


def pytest_terminal_summary(terminalreporter):
    """In a long run, prints the figures that tests have recorded."""
    for report in terminalreporter.getreports("passed") if LONG else []:
        for name, value in report.user_properties:
            terminalreporter.write_line(f"{name}: {value}")


@pytest.fixture(scope="session")
def cluster():
    # The defaults here are unlike the formats that Howdah answers in, so that no result can lean on them.
    with Cluster(
        "fsync = off",
        "max_connections = 200",
        "log_connections = on",
        "timezone = 'Asia/Kathmandu'",
        "datestyle = 'German, DMY'",
        "intervalstyle = 'iso_8601'",
        "bytea_output = 'escape'",
        "extra_float_digits = -3",
    ) as running:
        yield running


@contextlib.contextmanager
def new_database(cluster):
    with contextlib.closing(Database(cluster, f"test{next(NUMBERS)}")) as database:
        yield database


@contextlib.contextmanager
def serving(db, settings=None, ready=True, **options):
    """Anonymous callers are let in, unless the settings say otherwise. A setting that is None is left out."""
    settings = {"database.url": db and db.url, "auth.default": "anonymous"} | (settings or {})

    with Howdah({key: value for key, value in settings.items() if value is not None}, **options) as server:
        yield server.wait_until_ready() if ready else server
    assert server.process.returncode == 0, server.log()


@pytest.fixture
def db(cluster):
    with new_database(cluster) as database:
        yield database


@pytest.fixture
def serve(db):
    with contextlib.ExitStack() as stack:
        yield lambda settings=None, **options: stack.enter_context(serving(db, settings, **options))


@pytest.fixture
def check(db):
    """Runs `howdah check --json`."""

    def run(settings=None):
        done = run_command("check", {"database.url": db.url} | (settings or {}), "--json")
        report = json.loads(done.stdout)
        assert done.returncode == (1 if report["faults"] else 0), done.stderr
        return report

    return run


@pytest.fixture
def shop(db):
    """Row security by agent. Alice has two orders and Bob one; only Bob may refund."""
    alice, bob = make_login(db, "alice"), make_login(db, "bob")
    db.run(
        f"""create table orders (id int, agent text, status text); alter table orders enable row level security;
        create policy own on orders using (agent = current_user); grant select, update on orders to public;
        insert into orders values (1, '{alice}', 'paid'), (2, '{alice}', 'paid'), (3, '{bob}', 'paid')"""
    )
    db.define("mine()", "json", "select json_build_array(current_user, count(*)) from orders")
    db.define(
        "refund(n int)", "int", "update orders set status = 'refunded' where id = n returning id", traits="language sql"
    )
    db.run(f"revoke execute on function refund from public; grant execute on function refund to {bob}")
    return alice, bob
