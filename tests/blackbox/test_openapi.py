"""/openapi.json, and the explorer at /docs."""

import json
import subprocess

import jsonschema
import pytest

from clients import run_client
from cluster import psql
from harness import SECRET
from identities import bearer, make_login
from server import ROOT

SUITES = sorted(path.parent for path in (ROOT / "tests" / "acceptance").glob("*/setup.sql"))


def conforms(document, operation, reply):
    """Checks a real response against what the document says of it."""
    described = operation["responses"].get(str(reply.status))
    if described is None:
        assert reply.status >= 400
        described = document["components"]["responses"]["Problem"]
    if reply.body:
        content = described["content"]
        schema = content.get(reply.type, content.get("*/*"))["schema"]
        if schema and reply.type.endswith("json"):
            jsonschema.Draft202012Validator(schema | {"components": document["components"]}).validate(
                json.loads(reply.text)
            )


@pytest.mark.parametrize("suite", SUITES, ids=lambda path: path.name)
def test_an_outside_validator_accepts_it_and_responses_conform(db, serve, suite):
    psql(db.url, (suite / "setup.sql").read_text())
    server = serve({"auth.jwt_secret": SECRET, "sqlfiles.path": suite / "sql" if (suite / "sql").exists() else None})
    assert run_client("validate", f"{server.url}/openapi.json") == {"version": "3.1", "valid": True}
    document = server.get("/openapi.json").json
    operations = [(verb, path, each) for path, verbs in document["paths"].items() for verb, each in verbs.items()]
    assert len({each["operationId"] for _, _, each in operations}) == len(operations) > 0
    for verb, path, operation in operations:
        placeholders = [each["name"] for each in operation["parameters"] if each["in"] == "path"]
        query = "&".join(
            f"{each['name']}=1" for each in operation["parameters"] if each["in"] == "query" and each["required"]
        )
        schema = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
        body = schema and {name: "1" for name in schema["required"]}
        reply = server.request(
            verb.upper(),
            path.format(**dict.fromkeys(placeholders, 1)).encode().decode("ascii", "ignore") + "?" + query,
            body,
        )
        assert reply.status not in (404, 405), (verb, path)
        conforms(document, operation, reply)


def test_it_shows_what_this_caller_may_run(db, serve, check):
    db.define(
        "open(id int, page int default 1)",
        "int",
        "select 1",
        "HTTP GET /a/{id}/{page?}\n@allow_anonymous\n@openapi tags A, B\nFirst.\nSecond.",
    )
    db.define("remove(key int)", "void", "select", "HTTP DELETE /a/{key}\n@authorize admin")
    db.define("hidden()", "int", "select 1", "HTTP\n@allow_anonymous\n@openapi")
    db.define("tool()", "int", "select 1", "@mcp Only a tool.\n@allow_anonymous")
    server = serve({"auth.default": None, "auth.jwt_secret": SECRET})
    anonymous, admin = (server.get("/openapi.json", who).json for who in ({}, bearer(user_roles=["admin"])))
    assert {path: list(verbs) for path, verbs in anonymous["paths"].items()} == {
        "/a/{id}": ["get"],
        "/a/{id}/{page}": ["get"],
    }
    get, delete = admin["paths"]["/a/{id}"]["get"], admin["paths"]["/a/{id}"]["delete"]
    assert (get["tags"], get["summary"], get["security"]) == (["A", "B"], "First.", [])
    assert "security" not in delete and delete["parameters"][0]["name"] == "id"
    assert admin["security"] == [{"login": []}, {"token": []}]
    assert serve({"plugins.rest": "off"}).get("/openapi.json").json["paths"] == {}
    db.comment("hidden", "HTTP\n@openapi maybe")
    assert "not well-formed" in str(check()["faults"])


def test_the_explorer_in_chromium(db, serve):
    markup = "<img src=x onerror=alert(1)>"
    db.define(
        "echo(words text)",
        "table (words text, big bigint)",
        "select words, 9007199254740993",
        f"HTTP GET\n@allow_anonymous\n{markup}",
    )
    db.define(
        "who(n int)", "table (who name, n int)", "select current_user, n", "@mcp Who.\n@mcp_ask n Which?\n@mcp_confirm"
    )
    server, role = serve({"auth.default": None}), make_login(db, "agent")
    steps = [
        {"open": "/api/echo", "fill": {"words": f"it's {markup}"}, "send": True},
        {"signIn": [role, "wrong"]},
        {"signIn": [role, "pw"], "open": "who", "send": True},
        {"open": "query_sql", "fill": {"sql": "select 1 / 0"}, "send": True},
    ]
    report = run_client("browse", server.url, json.dumps(steps))
    echo, refused, who, failed = report["seen"]
    assert (report["problems"], report["dialogs"]) == ([], ["Which?\nn:", "Run who?\nn: 7"])
    assert (echo["list"], echo["about"], echo["cells"]) == (
        ["GET/api/echo"],
        [markup],
        [f"it's {markup}", "9007199254740993"],
    )
    assert subprocess.check_output(echo["curl"][0] + " -s --noproxy '*'", shell=True, text=True) == echo["result"][0]
    assert "password authentication failed" in refused["who"][0]
    assert (
        who["cells"] == [role, "7"] and json.loads(who["mcp"][0])["mcpServers"]["howdah"]["url"] == f"{server.url}/mcp"
    )
    assert "division by zero" in failed["result"][0] and "pw" not in failed["curl"][0]


def test_it_allows_what_the_server_takes_and_gives(db, serve):
    for signature in "f(id int)", "f(id text, docs jsonb[])":
        db.run(
            f"""create function {signature} returns text return '{{"a": 1}}';
            comment on function {signature} is E'HTTP POST\\nContent-Type: application/json'"""
        )
    server = serve()
    document = server.get("/openapi.json").json
    operation = document["paths"]["/api/f"]["post"]
    for body in {"id": None}, {"id": 1}, {"id": "x", "docs": [1, "a"]}:
        jsonschema.validate(body, operation["requestBody"]["content"]["application/json"]["schema"])
        reply = server.post("/api/f", body)
        assert reply.status == 200
        conforms(document, operation, reply)
