"""Bearer tokens, and OAuth."""

import concurrent.futures
import hmac
import ssl
import time

import pytest

from clients import run_client
from cluster import free_port
from harness import LEGACY, MODERN, SECRET, run_command
from identities import SigningKey, bearer, make_login, running_issuer, write_certificate
from server import eventually
from tokens import hs256, sign


@pytest.fixture(autouse=True)
def whoami(db):
    db.define(
        "whoami(_user_id text, _user_name text, _user_roles text[])",
        "json",
        "select json_build_array($1, $2, $3)",
        "HTTP\n@mcp Who.\n@authorize\n@user_parameters",
    )


@pytest.fixture
def issuer():
    with running_issuer() as running:
        yield running


def status(server, token):
    rest, mcp = server.get("/api/whoami", bearer(token)), server.rpc(
        "tools/call", {"name": "whoami"}, headers=bearer(token)
    )
    assert rest.status == mcp.status
    return rest.status


def test_only_a_sound_token_counts(serve):
    server = serve(
        {"auth.jwt_secret": SECRET, "auth.jwt_issuer": "https://id.example.com", "auth.jwt_audience": "shop"}
    )
    good = {"iss": "https://id.example.com", "aud": ["other", "shop"]}
    assert status(server, hs256(SECRET, good)) == 200
    changes = [
        {"exp": None},
        {"exp": int(time.time()) - 1},
        {"exp": "never"},
        {"nbf": int(time.time()) + 600},
        {"iss": "https://other.example.com"},
        {"iss": None},
        {"aud": "other"},
        {"aud": None},
        {"user_name": "a\0b"},
    ]
    bad = [hs256(SECRET, good | change) for change in changes] + [
        hs256(SECRET + "x", good),
        hs256(SECRET, good)[:-2],
        hs256(SECRET, good) + ".x",
        "a.b.c",
        sign({"alg": "none"}, good, lambda _: b""),
        sign({"alg": ""}, good, lambda _: b""),
    ]
    assert [status(server, token) for token in bad] == [401] * len(bad)
    assert 'error="invalid_token"' in server.get("/api/whoami", bearer(bad[0])).headers["WWW-Authenticate"]


def test_a_token_that_was_good_stops_at_its_expiry(serve):
    server, expiry = serve({"auth.jwt_secret": SECRET}), int(time.time()) + 2
    token = hs256(SECRET, {"exp": expiry})
    assert status(server, token) == 200
    time.sleep(expiry + 0.05 - time.time())
    assert status(server, token) == 401


@pytest.mark.parametrize("algorithm", ["RS256", "PS256", "ES256", "EdDSA"])
def test_the_algorithm_follows_the_key(serve, tmp_path, issuer, algorithm):
    key = issuer.keys[0] = SigningKey(algorithm)
    (tmp_path / "key.pem").write_bytes(key.pem)
    claims = {"iss": issuer.url, "aud": "shop"}
    confused = sign({"alg": "HS256", "kid": "one"}, claims, lambda text: hmac.digest(key.pem, text, "sha256"))
    for settings in {"auth.jwt_public_key": tmp_path / "key.pem"}, {
        "auth.jwt_issuer": issuer.url,
        "auth.jwt_audience": "shop",
    }:
        server = serve(settings)
        tokens = key.token(**claims), SigningKey(algorithm).token(**claims), confused
        assert [status(server, token) for token in tokens] == [200, 401, 401]


def test_an_issuers_keys_are_cached_rotate_and_block_nobody(serve, issuer):
    server = serve({"auth.jwt_issuer": issuer.url, "auth.jwt_audience": "shop"})
    claims, old, new = {"iss": issuer.url, "aud": "shop"}, issuer.keys[0], SigningKey("ES256", "two")
    assert [status(server, old.token(sub=str(n), **claims)) for n in range(5)] == [200] * 5
    assert issuer.fetches == 1
    issuer.keys = [new]
    issuer.answering.clear()
    with concurrent.futures.ThreadPoolExecutor(20) as pool:
        calls = [pool.submit(status, server, new.token(sub=str(n), **claims)) for n in range(20)]
        eventually(lambda: issuer.fetches == 2, "a second fetch")
        assert status(server, old.token(**claims)) == 200
        issuer.answering.set()
    assert [call.result() for call in calls] == [200] * 20 and issuer.fetches <= 3
    assert status(server, old.token(sub="withdrawn", **claims)) == 401


def test_an_issuers_certificate_is_checked(serve, tmp_path):
    tls, (certificate, key) = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), write_certificate(tmp_path, "issuer")
    tls.load_cert_chain(certificate, key)
    with running_issuer(tls) as issuer:
        settings = {"auth.jwt_issuer": issuer.url, "auth.jwt_audience": "shop"}
        token = issuer.keys[0].token(iss=issuer.url, aud="shop")
        assert serve(settings).get("/api/whoami", bearer(token)).status == 503
        assert status(serve(settings, environment={"SSL_CERT_FILE": str(certificate)}), token) == 200


@pytest.mark.parametrize(
    "settings, claims",
    [
        (
            {"auth.claim_roles": "realm_access.roles, resource_access.shop.roles"},
            {
                "sub": "7",
                "preferred_username": "kim",
                "realm_access": {"roles": ["a"]},
                "resource_access": {"shop": {"roles": ["b"]}},
            },
        ),
        (
            {"auth.claim_roles": "https://example.com/roles", "auth.claim_name": "https://example.com/profile.name"},
            {"sub": "7", "https://example.com/roles": ["a", "b"], "https://example.com/profile": {"name": "kim"}},
        ),
        (
            {"auth.claim_roles": "role, app_metadata.roles", "auth.claim_name": "email"},
            {"sub": 7, "email": "kim", "role": "a", "app_metadata": {"roles": ["b"]}},
        ),
    ],
    ids=["Keycloak", "Auth0", "Supabase"],
)
def test_claim_names_are_settings(serve, settings, claims):
    assert serve({"auth.jwt_secret": SECRET} | settings).get("/api/whoami", bearer(**claims)).json == [
        "7",
        "kim",
        ["a", "b"],
    ]


def test_a_role_claim_becomes_the_database_role(db, serve):
    reader, outsider, unlisted = (make_login(db, name) for name in ("reader", "outsider", "unlisted"))
    db.admin(f"grant {reader}, {outsider}, {unlisted} to {db.name}")
    db.run(f"create schema inside; grant usage on schema inside to {reader}")
    db.define("inside.who()", "text", "select current_user || (current_setting('request.jwt.claims')::json ->> 'sub')")
    server = serve(
        {
            "auth.jwt_secret": SECRET,
            "auth.claim_database_role": "role",
            "auth.database_roles": f"{reader}, {outsider}",
            "database.pool_size": 1,
        }
    )
    assert server.get("/api/inside/who", bearer(role=reader, sub="7")).text == reader + "7"
    for role in outsider, unlisted, "postgres", "none", None:
        assert server.get("/api/inside/who", bearer(role=role, sub="7")).status == 403
    assert ["who" in server.tools(headers=bearer(role=role)) for role in (reader, outsider)] == [True, False]


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"auth.jwt_issuer": "https://id.example.com"}, "needs jwt_audience"),
        ({"auth.jwt_issuer": "http://id.example.com", "auth.jwt_audience": "a"}, "https://"),
        ({"auth.jwt_secret": ""}, "32 bytes"),
        ({"auth.jwt_public_key": __file__}, "PEM"),
        ({"auth.claim_database_role": "role"}, "database_roles"),
    ],
)
def test_unsafe_token_settings_stop_start_up(settings, cause):
    done = run_command("check", settings)
    assert done.returncode == 78 and cause in done.stderr


@pytest.fixture
def resource(serve, issuer):
    address = f"127.0.0.1:{free_port()}"
    return serve(
        {
            "server.listen": address,
            "auth.default": None,
            "auth.jwt_issuer": issuer.url,
            "auth.scopes": "shop:use",
            "auth.jwt_audience": f"http://{address}/mcp",
            "auth.claim_roles": "scope",
        }
    )


@pytest.mark.parametrize("era", [LEGACY, MODERN])
def test_the_official_client_finds_the_issuer_and_signs_in(resource, era):
    assert run_client("oauth", resource.url, era, "whoami")["result"]["structuredContent"]["value"] == [
        "user-7",
        None,
        ["shop:use"],
    ]


def test_metadata_challenges_and_scopes(db, resource, issuer):
    where = "/.well-known/oauth-protected-resource"
    for path in where, where + "/mcp":
        assert resource.get(path).json == {
            "resource": resource.url + "/mcp",
            "authorization_servers": [issuer.url],
            "bearer_methods_supported": ["header"],
            "scopes_supported": ["shop:use"],
        }
    pointer = f'resource_metadata="{resource.url}{where}/mcp"'
    assert resource.rpc("tools/list").headers["WWW-Authenticate"] == f'Bearer scope="shop:use", {pointer}'

    def call(name, scope):
        token = issuer.keys[0].token(iss=issuer.url, aud=resource.url + "/mcp", scope=scope)
        reply = resource.rpc("tools/call", {"name": name}, headers=bearer(token))
        return reply.status, reply.headers["WWW-Authenticate"]

    assert call("whoami", "other") == (403, f'Bearer error="insufficient_scope", scope="shop:use", {pointer}')
    assert call("whoami", "other shop") == (200, None)
    db.define("refund()", "int", "select 1", "@mcp Refunds.\n@authorize shop:refund")
    assert eventually(lambda: call("refund", "shop:use")[1], "the tool") == (
        f'Bearer error="insufficient_scope", scope="shop:use shop:refund", {pointer}'
    )
