"""TLS, proxies, and requests from other sites."""

import signal
import ssl

import pytest

from harness import SECRET, run_command
from identities import basic, bearer, make_login, write_certificate


def test_tls_serves_and_rereads_its_certificate_on_sighup(db, serve, tmp_path):
    db.define("echo(v text)", "setof text", "select v from generate_series(1, 3)", "HTTP POST")
    db.define("enter()", "table (user_id int)", "select 1", "HTTP POST\n@login")
    certificate, key = write_certificate(tmp_path, "server")
    server = serve({"server.tls_certificate": certificate, "server.tls_key": key, "auth.jwt_secret": SECRET})
    server.tls = ssl.create_default_context(cafile=certificate)
    assert server.post("/api/echo", {"v": "x" * 500000}).json == ["x" * 500000] * 3
    assert server.post("/api/enter").headers["Set-Cookie"].endswith("; Secure")
    kept = server.connection()
    kept.connect()

    write_certificate(tmp_path, "server")
    server.process.send_signal(signal.SIGHUP)
    server.wait_for_log("Reloading")
    with pytest.raises(ssl.SSLCertVerificationError):
        server.get("/health")
    server.tls = ssl.create_default_context(cafile=certificate)
    kept.request("GET", "/health")
    assert server.get("/health").status == kept.getresponse().status == 200

    key.write_text("broken")
    server.process.send_signal(signal.SIGHUP)
    server.wait_for_log("Keeping the old certificate")
    assert server.get("/health").status == 200


def test_a_listener_beyond_loopback_needs_tls_or_named_proxies(db):
    settings = {"database.url": db.url, "server.listen": "0.0.0.0:0"}
    done = run_command("serve", settings)
    assert done.returncode == 78 and "tls_certificate" in done.stderr and "trusted_proxies" in done.stderr
    assert run_command("check", settings | {"server.trusted_proxies": "127.0.0.2"}).returncode == 0


def test_forwarded_addresses_are_believed_from_named_proxies_alone(db, serve):
    db.define("address(_ip_address text)", "text", "select $1", "HTTP\n@user_parameters")
    server = serve({"server.trusted_proxies": "127.0.0.2, 127.0.1.0/24"})

    def seen(source, forwarded):
        return server.request(
            "GET", "/api/address", None, {"X-Forwarded-For": forwarded, "X-Real-IP": "192.0.2.9"}, source
        ).text

    assert seen("127.0.0.3", "192.0.2.1") == "127.0.0.3"
    assert seen("127.0.0.2", "192.0.2.6, 192.0.2.1, 127.0.1.7") == "192.0.2.1"
    assert seen("127.0.0.2", "nonsense") == "127.0.0.2"


def test_cors_is_off_until_origins_are_named(db, serve):
    db.define("f()", "int", "select 1", traits="language sql")
    app = {"Origin": "https://app.example.com"}
    preflight = app | {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    assert serve().request("OPTIONS", "/api/f", headers=preflight).headers["Access-Control-Allow-Origin"] is None
    server = serve({"server.allowed_origins": "https://app.example.com"})
    allowed = server.request("OPTIONS", "/api/f", headers=preflight)
    assert (allowed.status, allowed.headers["Access-Control-Allow-Headers"]) == (204, "authorization")
    for reply in server.post("/api/f", headers=app), server.get("/nothing", app):
        assert (reply.headers["Access-Control-Allow-Origin"], reply.headers["Vary"]) == (app["Origin"], "Origin")
    assert (
        server.post("/api/f", headers={"Origin": "https://evil.example"}).headers["Access-Control-Allow-Origin"] is None
    )


def test_another_site_cannot_borrow_a_browsers_credentials(db, serve):
    db.run("create table t (n int); grant all on t to public")
    db.define("get_and_write()", "int", "insert into t values (1) returning n", traits="language sql")
    server = serve({"auth.jwt_secret": SECRET})
    cookie = {"Cookie": "howdah_session=" + bearer(user_id="1")["Authorization"][7:]}
    for credentials in cookie, basic(make_login(db, "kim")), {}:
        for site in {"Origin": "https://evil.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}:
            assert server.get("/api/get-and-write", credentials | site).status == 403
            assert server.rpc("tools/call", {"name": "get_and_write"}, headers=credentials | site).status == 403
        assert server.get("/api/get-and-write", credentials | {"Origin": server.url}).status == 200
    assert server.get("/api/get-and-write", cookie | {"Origin": "http://127.0.0.1:1"}).status == 403
    assert db.run("select count(*) from t") == 3
