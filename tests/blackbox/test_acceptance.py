"""Runs the suites of tests/acceptance."""

import pytest

from conftest import new_database, serving
from harness import SECRET, parse, rpc_request
from server import ROOT
from tokens import hs256

SUITES = sorted(path.parent for path in (ROOT / "tests" / "acceptance").glob("*/cases.jsonl"))


def cases_of(suite):
    return [parse(line) for line in (suite / "cases.jsonl").read_text().splitlines()]


def send(server, case):
    headers = case.get("headers", {})
    if "claims" in case:
        headers["Authorization"] = "Bearer " + hs256(SECRET, case["claims"])
    if "request" in case:
        return server.request(*case["request"].split(" ", 1), case.get("body"), headers)
    if "tool" in case:
        return server.rpc("tools/list", headers=headers)
    body, own_headers = rpc_request("tools/call", {"name": case["call"], "arguments": "<arguments>"})
    return server.post("/mcp", body.replace('"<arguments>"', case.get("arguments", "{}")), own_headers | headers)


def document_of(case, reply):
    if "tool" in case:
        return next((tool for tool in reply.json["result"]["tools"] if tool["name"] == case["tool"]), None)
    return reply.json.get("result", reply.json) if "call" in case else reply.json


def matches(wanted, found, more_keys):
    if isinstance(wanted, dict):
        return (
            isinstance(found, dict)
            and (more_keys or wanted.keys() == found.keys())
            and all(key in found and matches(value, found[key], more_keys) for key, value in wanted.items())
        )
    if isinstance(wanted, list):
        return (
            isinstance(found, list)
            and len(wanted) == len(found)
            and all(matches(one, other, more_keys) for one, other in zip(wanted, found))
        )
    return wanted == found and isinstance(wanted, bool) == isinstance(found, bool)


@pytest.fixture(scope="module")
def replies(cluster):
    """A suite's cases depend on each other, so all of them are sent when the first is asked for."""
    sent = {}

    def of(suite):
        if suite not in sent:
            settings = {"auth.jwt_secret": SECRET, "sqlfiles.path": suite / "sql" if (suite / "sql").exists() else None}
            with new_database(cluster) as db:
                db.run((suite / "setup.sql").read_text())
                with serving(db, settings) as server:
                    sent[suite] = [send(server, case) for case in cases_of(suite)]
        return sent[suite]

    return of


@pytest.mark.parametrize(
    "suite, index, case",
    [
        pytest.param(suite, index, case, id=f"{suite.name}: {case['name']}")
        for suite in SUITES
        for index, case in enumerate(cases_of(suite))
    ],
)
def test_case(replies, suite, index, case):
    reply = replies(suite)[index]
    text = reply.body.decode(errors="replace")
    assert reply.status == case["status"], text
    assert reply.type == case.get("type", reply.type)
    assert text == case.get("text", text)
    assert reply.body.hex() == case.get("hex", reply.body.hex())
    assert [part for part in case.get("contains", []) if part not in text] == []
    assert [part for part in case.get("lacks", []) if part in text] == []
    assert {name: reply.headers[name] for name in case.get("response_headers", {})} == case.get("response_headers", {})
    for key in case.keys() & {"json", "subset"}:
        assert matches(case[key], document_of(case, reply), more_keys=key == "subset"), text
