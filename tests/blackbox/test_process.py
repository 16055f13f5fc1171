"""Starting, settings, plugins and stopping."""

import concurrent.futures
import re
import shutil
import signal

import pytest

from cluster import Cluster, free_port, psql
from conftest import serving
from harness import Howdah, run_command
from server import BUILD, ROOT, eventually

PLUGINS = BUILD / "lib" / "howdah"
TEST_PLUGINS = BUILD / "tests" / "plugins"


def refusal(tmp_path, ini, **options):
    (tmp_path / "howdah.ini").write_bytes(ini if isinstance(ini, bytes) else ini.encode())
    done = run_command("serve", {}, config=tmp_path / "howdah.ini", **options)
    assert done.returncode == 78, done.stderr
    return done.stderr


@pytest.mark.parametrize(
    "ini, wanted",
    [
        ("[auth]\ndefualt = anonymous", ["howdah.ini:2", "defualt", "[auth] default"]),
        ("[databse]\nurl = x=y", ["databse", "[database] url"]),
        ("[sever]", ["howdah.ini:1", "[sever]", "[server]"]),
        ("[auth]\ndefault = anyone", ["[auth] default", "authenticated or anonymous"]),
        ("[auth]\njwt_secret = ${system.env.HOWDAH_UNSET}", ["jwt_secret", "HOWDAH_UNSET", "not set"]),
        ("[server]\nlisten = 8080", ["listen", "127.0.0.1:8080"]),
        ("[server]\nmax_body_size = lots", ["max_body_size", "10MiB"]),
        ("[database]\npool_size = 0", ["pool_size", "from 1"]),
        ("[database]\ntimeout = 1h 30m", ["timeout", "30s"]),
        ("[auth]\ndefault = anonymous\ndefault = authenticated", ["howdah.ini:2", "again at line 3"]),
        ("[auth]\ndefault anonymous", ["howdah.ini:2", "key = value"]),
        ("[auth]\ndefault = anonymous".encode("utf-16"), ["not UTF-8"]),
        ("[plugins]\nrets = off", ["rets", "rest"]),
        ("[plugins]\nmcp = perhaps", ["on or off"]),
        ("[mcp]\nmax_result = 1", ["[mcp] max_result_size"]),
        ("[error_policies]\nstrict.23505 = 200", ["strict.23505"]),
    ],
)
def test_a_bad_setting_stops_start_up_and_is_named(tmp_path, ini, wanted):
    message = refusal(tmp_path, ini)
    assert [part for part in wanted if part not in message] == [], message


@pytest.mark.parametrize(
    "ini",
    [
        "[database]\nurl = postgres//app:hunter2@db",
        "[auth]\njwt_secret = hunter2",
        "[auth]\njwt_secrt = hunter2",
        "[auth]\njwt_secret hunter2",
    ],
)
def test_a_refusal_never_repeats_a_secret(tmp_path, ini):
    assert "hunter2" not in refusal(tmp_path, ini)


def test_a_file_as_windows_saves_it_is_read_and_set_outranks_it(db, serve, tmp_path):
    db.define("hello()", "text", "select 'hi'")
    ini = "\ufeff# Ours.\r\n\r\n[Database]\r\n  URL = ${system.env.OUR_URL}  \r\n[REST]\r\nprefix=/v1\r\n[mcp]\r\nno=1"
    (tmp_path / "a.ini").write_bytes(ini.encode())
    server = serve(
        {"database.url": None, "rest.prefix": "/v2", "plugins.mcp": "OFF"},
        config=tmp_path / "a.ini",
        environment={"OUR_URL": db.url},
    )
    assert server.get("/v2/hello").text == "hi"


def test_the_sample_settings_state_the_defaults(db, tmp_path):
    sample = (ROOT / "config" / "howdah.ini").read_text()
    (tmp_path / "a.ini").write_text(re.sub(r"^;(\w+ = )", r"\1", sample, flags=re.M))
    assert len(re.findall(r"^;\w+ = ", sample, re.M)) > 15
    for config in ROOT / "config" / "howdah.ini", tmp_path / "a.ini":
        done = run_command("check", {"database.url": db.url}, config=config)
        assert done.returncode == 0, done.stderr


def test_with_no_settings_libpq_variables_apply_and_callers_must_sign_in(db):
    db.define("closed()", "timestamptz", "select timestamptz '2024-01-01 00:00+00'")
    db.define("open()", "timestamptz", "select closed()", "HTTP\n@mcp Open.\n@allow_anonymous")
    environment = {
        "PGHOST": "127.0.0.1",
        "PGPORT": str(db.cluster.port),
        "PGUSER": db.name,
        "PGPASSWORD": "pool-password",
        "PGTZ": "Asia/Tokyo",
        "PGDATESTYLE": "SQL",
        "TZ": "Asia/Tokyo",
    }
    with Howdah({}, environment=environment).wait_until_ready() as server:
        assert server.get("/api/open").text == "2024-01-01 00:00:00+00"
        for reply in server.get("/api/closed"), server.rpc("tools/call", {"name": "closed"}):
            assert reply.status == 401 and reply.headers["WWW-Authenticate"]
        assert list(server.tools()) == ["open"]


def test_usage_errors_have_their_own_status():
    assert run_command("serv", {}).returncode == 64
    assert run_command("serve", {}, "--nonsense").returncode == 64
    assert "howdah serve" in run_command("--help", {}).stdout
    assert run_command("check", {"database.url": f"host=127.0.0.1 port={free_port()}"}).returncode == 69


def test_a_port_in_use_is_named(serve):
    done = run_command("serve", {"server.listen": f"127.0.0.1:{serve().port}", "database.url": "host=/nonexistent"})
    assert done.returncode == 78 and "Address already in use" in done.stderr


def test_it_waits_for_its_database_and_outlives_a_restart():
    with Cluster("fsync = off") as cluster:
        url = cluster.create_database("late", "late", "secret-password")
        psql(url, "create function f() returns int language sql as 'select 1'; comment on function f is 'HTTP';")
        cluster.stop()
        with serving(None, {"database.url": url}, ready=False) as server:
            server.wait_for_log("keep trying.*Connection refused")
            for _ in range(2):
                eventually(lambda: server.get("/ready").status == 503, "/ready to fail")
                reply = server.post("/api/f")
                assert (reply.status, reply.headers["Retry-After"], server.get("/health").status) == (503, "1", 200)
                cluster.start()
                eventually(lambda: server.get("/ready").status == 200, "/ready")
                assert eventually(lambda: server.post("/api/f").text == "1", "a call to work")
                cluster.stop()
            assert "secret-password" not in server.log()


@pytest.mark.parametrize("threads", [1, 2])
def test_sigterm_lets_running_calls_finish(db, serve, threads):
    db.run("create table done (n int)")
    db.define("slow()", "int", "select pg_sleep(0.6); insert into done values (1) returning n", traits="language sql")
    server = serve({"server.threads": threads})
    with server.socket(), concurrent.futures.ThreadPoolExecutor() as pool:
        calls = [pool.submit(server.post, "/api/slow") for _ in range(3)]
        db.wait_for_sleepers(3)
        server.process.send_signal(signal.SIGTERM)
        assert [(call.result().text, call.result().headers["Connection"]) for call in calls] == [("1", "close")] * 3
        assert server.process.wait(10) == 0
    assert db.run("select count(*) from done") == 3


def test_a_call_that_outlasts_the_shutdown_timeout_is_cancelled(db, serve):
    db.define("endless()", "void", "select pg_sleep(100)")
    server = serve({"server.shutdown_timeout": "200ms"})
    with concurrent.futures.ThreadPoolExecutor() as pool:
        call = pool.submit(server.rpc, "tools/call", {"name": "endless"})
        db.wait_for_sleepers(1)
        server.process.terminate()
        assert server.process.wait(10) == 0
        assert isinstance(call.exception(), OSError)
    db.wait_for_sleepers(0)


BOTH = "Says hello.\nHTTP GET\n@path /hello\nCache-Control: no-store\n@mcp\n@mcp_name greet\n@mcp_desc Greets."


@pytest.mark.parametrize("how", ["off", "absent"])
def test_without_the_mcp_plugin_its_annotations_do_nothing(db, serve, tmp_path, how):
    db.define("hello()", "text", "select 'hi'", BOTH)
    db.define("tool_only()", "text", "select 'hi'", "@mcp Hidden.")
    shutil.copy(PLUGINS / "rest.so", tmp_path)
    server = serve({"plugins.mcp": "off"} if how == "off" else {"plugins.path": tmp_path})
    assert server.get("/hello").text == "hi"
    assert (server.rpc("tools/list").status, server.get("/api/tool-only").status) == (404, 404)
    assert ("The plugin mcp is on, but" in server.log()) == (how == "absent")


def test_without_the_rest_plugin_tools_still_work(db, serve):
    db.define("hello()", "text", "select 'hi'", BOTH)
    server = serve({"plugins.rest": "off"})
    assert (server.value("greet"), server.get("/hello").status) == ("hi", 404)


def test_another_plugin_loads_only_when_it_is_named(db, serve, check):
    db.define("hello()", "text", "select 'hi'", "@shout")
    assert serve({"plugins.path": TEST_PLUGINS}).get("/shout").status == 404
    server = serve({"plugins.path": TEST_PLUGINS, "plugins.shout": "on", "shout.ending": "!"})
    assert server.get("/shout").text == "HI!"
    assert server.get("/shout?throw").status == 500
    assert server.get("/shout").text == "HI!"


@pytest.mark.parametrize(
    "name, cause",
    [
        ("other-api", "plugin API 999"),
        ("other-boost", "Boost 1.74"),
        ("no-plugin", "not a Howdah plugin"),
        ("throwing", "no luck"),
    ],
)
def test_a_library_that_cannot_be_a_plugin_is_refused_before_it_runs(tmp_path, name, cause):
    message = refusal(tmp_path, f"[plugins]\npath = {TEST_PLUGINS}\n{name} = on")
    assert name in message and cause in message and "constructor ran" not in message
