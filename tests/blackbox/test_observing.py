"""Metrics, logs and the audit log."""

import json
import os
import pty
import re
import subprocess

import pytest

from harness import SECRET, Client, run_command
from identities import basic, bearer, make_login
from server import BINARY, eventually

TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"


def test_metrics_count_what_happened_and_pass_promtool(db, serve):
    db.define('"odd\\""name"(n int)', "int", "select 1 / n", "HTTP GET /f\n@mcp Divides.\n@mcp_name f\n@cached")
    db.define("closed()", "int", "select 1", "HTTP\n@authorize")
    server = serve()
    for path in "/f?n=1", "/f?n=1", "/f?n=0", "/f?m=1", "/api/closed", "/nowhere":
        server.get(path)
    server.value("f", {"n": 2})
    server.call("query_sql", {"sql": "select 1"}, headers=basic(make_login(db, "agent")))
    text = server.get("/metrics").text
    checked = subprocess.run(["promtool", "check", "metrics"], input=text, text=True, capture_output=True)
    assert (checked.returncode, checked.stderr) == (0, "")

    def value(name, *labels):
        (line,) = [
            line
            for line in text.splitlines()
            if re.match(f"howdah_{name}[ {{]", line) and all(each in line for each in labels)
        ]
        return float(line.split()[-1])

    assert (
        value("calls_total", "odd", "rest"),
        value("calls_total", "odd", "mcp"),
        value("calls_total", "query_sql"),
    ) == (4, 1, 1)
    assert (value("call_errors_total", "odd", '"400"'), value("call_errors_total", "closed", '"401"')) == (2, 1)
    assert value("call_duration_seconds_bucket", "odd", "rest", "+Inf") == 4
    assert (value("cache_hits_total"), value("routines"), value("pool_busy_connections"), value("queue_length")) == (
        1,
        2,
        0,
        0,
    )
    assert value("pool_connections") >= 1 and value("reloads_total") >= 1 and "nowhere" not in text


def test_the_number_of_series_is_bounded(db, serve):
    for n in range(4):
        db.define(f"f{n}()", "int", "select 1")
    server = serve({"metrics.max_series": 2})
    for n in range(4):
        server.get(f"/api/f{n}")
    assert sorted(re.findall(r'^howdah_calls_total\{routine="(.*?)"', server.get("/metrics").text, re.M)) == [
        "(other)",
        "public.f0()",
        "public.f1()",
    ]


@pytest.mark.parametrize(
    "rule, statuses", [(None, [401, 200, 200]), ("anonymous", [200] * 3), ("ops, other", [401, 403, 200])]
)
def test_metrics_follow_the_default_unless_given_a_rule(serve, rule, statuses):
    server = serve({"auth.default": None, "auth.jwt_secret": SECRET, "metrics.allow": rule})
    assert [
        server.get("/metrics", who).status for who in ({}, bearer(user_id="a"), bearer(user_roles=["Ops"]))
    ] == statuses


def test_metrics_can_have_a_listener_to_themselves(db, serve):
    db.define("f()", "int", "select 1", "HTTP\n@allow_anonymous")
    server = serve({"auth.default": None, "metrics.listen": "127.0.0.1:0"})
    side = Client(int(server.wait_for_log(r"metrics.listen is \S+:(\d+)")[1]))
    assert [each.get(path).status for each in (server, side) for path in ("/metrics", "/api/f")] == [404, 200, 200, 404]
    assert side.rpc("ping").status == 404


def test_json_logs_carry_the_request_id_and_the_trace(db, serve):
    db.define(
        "f(secret text)",
        "int",
        "begin raise sqlstate 'XX001' using message = E'two\\nlines'; end",
        traits="language plpgsql stable",
    )
    server = serve({"log.format": "json", "log.requests": "on"})
    reply = server.get("/api/f?secret=hunter2", {"traceparent": TRACE})
    lines = [line for line in map(json.loads, server.log().splitlines()) if "request_id" in line]
    assert [(line["level"], line["request_id"], line["trace_id"]) for line in lines] == [
        (level, reply.headers["X-Request-Id"], TRACE[3:35]) for level in ("error", "info")
    ]
    assert (
        "two\nlines" in lines[0]["message"]
        and "GET /api/f 500" in lines[1]["message"]
        and "hunter2" not in server.log()
    )


def test_a_request_id_is_taken_only_if_it_is_plain(serve):
    server = serve({"log.requests": "on"})
    assert (
        server.get("/health", {"X-Request-Id": "edge-1", "traceparent": "00-0-0-0"}).headers["X-Request-Id"] == "edge-1"
    )
    assert re.search(r"200 in \d+\.\d ms request=edge-1\n$", server.log())
    made = {server.get("/health", {"X-Request-Id": "a b"}).headers["X-Request-Id"] for _ in range(3)}
    assert len(made) == 3 and all(re.fullmatch("[0-9a-f]{16}", each) for each in made)


def test_the_audit_log_has_who_what_and_how_and_no_secret(db, serve, tmp_path):
    db.define("pay(card text)", "int", "select card::int", "HTTP\n@mcp Pays.\n@authorize")
    file, role, token = tmp_path / "audit", make_login(db, "agent"), bearer(user_id="ann")
    server = serve({"auth.jwt_secret": SECRET, "audit.file": file, "audit.calls": "MCP"})
    server.call("pay", {"card": "4242"}, headers=token)
    server.call("pay", {"card": "hunter2"}, headers=token | {"traceparent": TRACE})
    server.rpc("tools/call", {"name": "pay"})
    server.call("execute_sql", {"sql": "select 'hunter2'"}, headers=basic(role))
    server.get("/api/pay?card=1", token)
    lines = [json.loads(line) for line in file.read_text().splitlines()]
    assert [
        (line["caller"], line.get("id"), line["called"], line["status"], line.get("sqlstate")) for line in lines
    ] == [
        ("token", "ann", "public.pay(text)", 200, None),
        ("token", "ann", "public.pay(text)", 400, "22P02"),
        ("anonymous", None, "public.pay(text)", 401, None),
        ("login", role, "execute_sql", 200, None),
    ]
    assert (
        lines[1]["trace_id"] == TRACE[3:35] and "hunter2" not in file.read_text() and file.stat().st_mode & 0o077 == 0
    )
    assert run_command("check", {"audit.file": tmp_path / "no" / "folder"}).returncode == 78


def test_a_url_is_enough_and_colour_is_only_for_a_terminal(db):
    db.define("f()", "int", "select 1")
    assert "GET /api/f" in run_command("check", {}, db.url).stdout.replace("   ", " ").replace("  ", " ")
    reader, terminal = pty.openpty()
    command = [BINARY, "serve", db.url, "--set", "server.listen=127.0.0.1:0"]
    with subprocess.Popen(command, stderr=terminal, env={"TERM": "xterm"}) as process:
        printed = bytearray()
        eventually(lambda: printed.extend(os.read(reader, 4096)) or b"Serving" in printed, "the start")
        process.terminate()
    for each in reader, terminal:
        os.close(each)
    assert all(
        part in printed for part in (b"\x1b[", b"Listening on http://127.0.0.1:", b"GET /api/f", b"tool f", b"/docs")
    )
    assert "\x1b" not in run_command("stdio", {}, db.url).stderr


def test_the_plugins_are_listed():
    listed = dict(line.split()[:2] for line in run_command("plugins", {"plugins.cache": "off"}).stdout.splitlines())
    assert (listed["rest"], listed["cache"]) == ("on", "off")


def test_refusals_before_a_routine_is_chosen_are_counted(db, serve):
    for signature in "f(a int)", "f(b text)":
        db.run(f"create function {signature} returns int return 1; comment on function {signature} is 'HTTP GET'")
    server = serve()
    assert (server.get("/api/f?c=1").status, server.rpc("tools/call", {"name": "execute_sql"}).status) == (400, 401)
    assert len(re.findall("^howdah_call_errors_total", server.get("/metrics").text, re.M)) == 2
