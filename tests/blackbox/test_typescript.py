"""`howdah generate typescript`."""

import json
import subprocess

import pytest

from cluster import psql
from harness import SECRET, run_command
from server import ROOT

TOOLS = ROOT / "tests" / "clients" / "node_modules"
SUITES = sorted(path.parent for path in (ROOT / "tests" / "acceptance").glob("*/setup.sql"))

PROGRAM = """
import * as api from "./api.js";

api.config.baseUrl = "%s";
const heard: string[] = [];
const [order] = await api.findOrder({ id: 7, tags: ["a&b", ""] });
const status: "open" | "paid" | null = order.status;
// @ts-expect-error The id is required.
void (() => api.findOrder({ tags: [] }));
// @ts-expect-error There is no such label.
void (() => api.save({ status: "lost", note: null }));
// @ts-expect-error It is switched off.
void api.secret;
// @ts-expect-error It has a URL alone.
void api.report;
const results = {
  items: await api.items({ v: ["1", "hi", 1234567890.12345] }),
  gap: await api.two({ b: "z" }).catch((error: Error) => error.name),
  word: [await api.then2(), await api.then2({ toString: "x" })],
  order, status,
  saved: await api.save({ status: "paid", note: "[text]" }),
  scalars: [await api.delete2(), await api.big(), await api.nothing(),
    Array.from((await api.bytes({ data: new Uint8Array([0, 255]) })) ?? [])],
  thrown: await api.fails().catch((error: api.ApiError) => error.problem.title),
  withStatus: await api.admin.failsQuietly({}, { parseUrl: (url) => url + "?n=2", parseRequest: (request) => request }),
  url: api.reportUrl({ name: "a/b" }).replace(api.config.baseUrl, ""),
  spoken: await api.speak({}, { onMessage: (message) => heard.push(message) })
    .then(() => new Promise((done) => setTimeout(() => done(heard), 300))),
};
console.log(JSON.stringify(results));
"""


def compile_client(folder, settings, program=""):
    done = run_command("generate", settings, "typescript")
    assert done.returncode == ("Not served" in done.stderr), done.stderr
    (folder / "api.ts").write_text(done.stdout)
    (folder / "program.ts").write_text(program)
    (folder / "package.json").write_text('{"type": "module"}')
    options = ["--strict", "--target", "es2022", "--module", "nodenext", "--erasableSyntaxOnly", "--noUnusedLocals"]
    compiled = subprocess.run(
        [TOOLS / ".bin" / "tsc", *options, "api.ts", "program.ts"], cwd=folder, text=True, capture_output=True
    )
    assert compiled.returncode == 0, compiled.stdout
    return done.stdout


@pytest.mark.parametrize("suite", SUITES, ids=lambda path: path.name)
def test_every_kind_of_route_compiles(db, tmp_path, suite):
    psql(db.url, (suite / "setup.sql").read_text())
    files = {"sqlfiles.path": suite / "sql"} if (suite / "sql").exists() else {}
    assert "return call(" in compile_client(tmp_path, {"database.url": db.url, "auth.jwt_secret": SECRET} | files)


def test_the_client_calls_a_live_server(db, serve, tmp_path):
    db.run("create type status as enum ('open', 'paid')")
    row = "table (id int, tags text[], status status, total numeric)"
    db.define(
        "find_order(id int, tags text[])",
        row,
        "select id, tags, 'paid'::status, 0.12345678901234567890",
        "HTTP GET /orders/{id}\nEnds */ early",
    )
    db.define("save(status status, note json)", "json", "select json_build_array(status, note)", "HTTP POST")
    db.define('"delete"()', "bool", "select true")
    db.define("big()", "bigint", "select 9007199254740993")
    db.define("nothing()", "int", "select null::int")
    db.define("bytes(data bytea)", "bytea", "select data", "HTTP POST\n@body_parameter_name data")
    db.define("fails()", "void", "begin raise 'No.'; end", traits="language plpgsql")
    hooks = "HTTP GET\ntsclient_module = admin\n@tsclient_status_code = on\n"
    hooks += "@tsclient_parse_url = 1\n@tsclient_parse_request = true"
    db.define("fails_quietly(n int default 1)", "void", "begin raise 'No %.', n; end", hooks, "language plpgsql")
    db.define("items(v jsonb[])", "jsonb", "select to_jsonb(v) || '1234567890.123450'")
    db.define("two(a text default '', b text default '')", "text", "select a || b", "HTTP GET /two/{a?}/{b?}")
    db.define('"then"(to_string text default null)', "text", "select to_string", "HTTP GET\n@response_null null")
    db.define("wrong()", "int", "select 1", "HTTP\n@tsclient = maybe")
    db.define("secret()", "int", "select 1", "HTTP\n@tsclient = off")
    db.define("report(name text)", "text", "select name", "HTTP GET /reports/{name}\n@tsclient_url_only = on")
    db.define("speak()", "void", "begin raise info E'a\\nb'; end", "HTTP\n@sse", "language plpgsql")
    compile_client(tmp_path, {"database.url": db.url}, PROGRAM % serve().url)
    results = json.loads(subprocess.check_output(["node", "--experimental-global-webcrypto", tmp_path / "program.js"]))
    assert results == {
        "items": ["1", "hi", 1234567890.12345, 1234567890.12345],
        "gap": "RangeError",
        "word": [None, "x"],
        "order": {"id": 7, "tags": ["a&b", ""], "status": "paid", "total": "0.12345678901234567890"},
        "status": "paid",
        "saved": ["paid", "[text]"],
        "scalars": [True, "9007199254740993", None, [0, 255]],
        "thrown": "No.",
        "withStatus": {"status": 400, "error": {"title": "No 2.", "status": 400, "detail": "P0001"}},
        "url": "/reports/a%2Fb",
        "spoken": ["a\nb"],
    }
