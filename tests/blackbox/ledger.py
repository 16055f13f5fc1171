"""Callers that keep account of what they were told, to be compared with what the database holds."""

import collections
import http.client
import json
from concurrent.futures import ThreadPoolExecutor

DONE, UNKNOWN, NOT_DONE = frozenset({1}), frozenset({0, 1}), frozenset({0})
CALLERS = 16


def define(db):
    db.run("create table ledger (id int)")
    limit = "HTTP\n@timeout 1s"
    db.define("echo(word text)", "text", "select word", limit)
    db.define("enter(id int)", "int", "insert into ledger values (id) returning id", limit, "language sql")


def entries(db):
    return collections.Counter(db.run("select coalesce(array_agg(id), '{}') from ledger"))


def outcome(status, text):
    """How often a write with this answer may be in the ledger."""
    if status == 200 or "Its changes were committed" in text:
        return DONE
    return UNKNOWN if "unknown whether" in text else NOT_DONE


def make_calls(server, goes_on):
    """Reads and writes in turn, while `goes_on(number)`. Gives how often each write may be in the ledger."""

    def work(number):
        connection, told = server.connection(), {}
        while goes_on(number):
            writes = number // CALLERS % 2 == 0
            try:
                if writes:
                    connection.request("POST", "/api/enter", json.dumps({"id": number}).encode())
                else:
                    connection.request("GET", f"/api/echo?word={number}")
                response = connection.getresponse()
            except (ConnectionError, http.client.RemoteDisconnected):
                # Only a server that has stopped may leave a call unanswered, and then it has not run it.
                assert server.process.wait(10) == 0
                return told | {number: NOT_DONE}
            text = response.read().decode()
            assert text == str(number) if response.status == 200 else response.status in (503, 504)
            if writes:
                told[number] = outcome(response.status, text)
            number += CALLERS
        return told

    with ThreadPoolExecutor(CALLERS) as pool:
        return {number: counts for told in pool.map(work, range(CALLERS)) for number, counts in told.items()}


def audit(db, told):
    """Gives how many writes had each outcome."""
    written = entries(db)
    assert [number for number in told.keys() | written.keys() if written[number] not in told.get(number, ())] == []
    return collections.Counter(told.values())
