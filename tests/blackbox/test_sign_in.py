"""The annotations that sign callers in, and those that keep values out of their hands."""

import pytest

from harness import SECRET, run_command
from identities import basic, bearer, make_login

SIGNING = {"auth.jwt_secret": SECRET, "auth.default": None}


@pytest.fixture
def accounts(db, serve):
    db.run("create extension pgcrypto; create table account (name text, hash text)")
    db.define(
        "register(_name text, _password text, _hash text)",
        "void",
        "insert into account values (_name, _hash)",
        "HTTP\n@allow_anonymous\n@param _hash is hash of _password",
        "language sql",
    )
    db.define(
        "sign_in(_name text, _password text default null, _scheme text default null)",
        "table (user_name text, user_roles text[], hash text, scheme text)",
        "select name, array['member'], hash, _scheme from account where name = _name",
        "HTTP POST\n@login",
    )
    db.define("sign_out()", "void", "select", "HTTP POST\n@logout")
    db.define(
        "me(_user_name text, _headers json default null)",
        "json",
        "select json_build_array(_user_name, _headers -> 'cookie', _headers -> 'authorization')",
        "HTTP\n@authorize member\n@user_parameters",
    )
    server = serve(SIGNING)
    assert server.post("/api/register", {"name": "kim", "password": "right horse"}).status == 204
    return server


def test_a_cookie_signs_in_until_logout(db, accounts):
    assert db.run("select hash from account").startswith("$y$")
    reply = accounts.post("/api/sign-in", {"name": "kim", "password": "right horse"})
    cookie, *attributes = reply.headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Strict", "Path=/"} <= set(attributes) and reply.body == b""
    assert accounts.get("/api/me", {"Cookie": f"a=1; {cookie}; b=2"}).json == ["kim", "a=1; b=2", None]
    assert "Max-Age=0" in accounts.post("/api/sign-out", headers={"Cookie": cookie}).headers["Set-Cookie"]
    assert accounts.get("/api/me", {"Cookie": cookie}).status == 401
    assert accounts.post("/api/sign-in", {"name": "kim", "password": "right horse"}, {"Cookie": cookie}).status == 200


def test_a_token_signs_in_and_bcrypt_hashes_count(db, accounts):
    db.run("insert into account values ('old', crypt('legacy', gen_salt('bf')))")
    token = accounts.post("/api/sign-in", {"name": "old", "password": "legacy", "scheme": "bearer"}).json["accessToken"]
    assert accounts.get("/api/me", bearer(token)).json == ["old", None, None]


def test_a_login_fails_closed_and_does_not_tell_who_exists(db, accounts):
    db.run("insert into account values ('none', null), ('clear', 'text'), ('des', crypt('pw', gen_salt('des')))")
    attempts = [
        {"name": "kim", "password": "wrong"},
        {"name": "kim"},
        {"name": "kim", "password": ""},
        {"name": "none", "password": "x"},
        {"name": "clear", "password": "text"},
        {"name": "des", "password": "pw"},
        {"name": "nobody", "password": "x"},
    ]
    replies = [accounts.post("/api/sign-in", attempt) for attempt in attempts]
    assert {(reply.status, reply.text, reply.headers["Set-Cookie"]) for reply in replies} == {
        (401, replies[0].text, None)
    }
    assert accounts.post("/api/register", {"name": "x", "password": "y", "hash": "mine"}).status == 400


@pytest.mark.parametrize(
    "row, status",
    [
        ("true, 'kim'", 200),
        ("false, 'kim'", 401),
        ("null::bool, 'kim'", 401),
        ("423, 'kim'", 423),
        ("204, 'kim'", 401),
        ("null::int, null", 401),
    ],
)
def test_the_status_column_decides(serve, tmp_path, row, status):
    (tmp_path / "enter.sql").write_text(
        f"-- HTTP POST\n-- @login\nselect * from (values ({row})) v (status, user_name)"
    )
    reply = serve(SIGNING | {"sqlfiles.path": tmp_path}).post("/api/enter")
    assert (reply.status, "Set-Cookie" in reply.headers) == (status, status == 200)


@pytest.mark.parametrize(
    "returns, body, comment, settings, cause",
    [
        ("table (hash text)", "select 'x'", "HTTP\n@login", SIGNING, "no password"),
        ("void", "select", "HTTP\n@login", SIGNING, "named columns"),
        ("table (exp int)", "select 1", "HTTP\n@login", SIGNING, "server's to write"),
        ("table (user_id int)", "select 1", "HTTP\n@login", {}, "no key"),
        ("table (user_id int)", "select 1", "@mcp In.\n@login", SIGNING, "cannot be a tool"),
        ("int", "select 1", "HTTP\n@basic_auth kim plaintext", {}, "password hash"),
        ("int", "select 1", "HTTP\n_code = the code of the order", {}, "is wrong"),
    ],
)
def test_a_sign_in_that_could_not_be_safe_is_a_fault(db, check, returns, body, comment, settings, cause):
    db.define("f(_code text)", returns, body, comment)
    [fault] = check({key: value for key, value in settings.items() if value})["faults"]
    assert cause in fault["cause"] and "plaintext" not in str(fault)


def test_a_sentence_about_logging_in_is_prose(db, serve):
    db.define("f()", "int", "select 1", "HTTP\nLogin is needed")
    assert serve(SIGNING).get("/api/f").status == 401


def test_basic_auth_takes_its_own_users_a_command_or_a_login(db, serve):
    hashed = run_command("hash-password", {}, stdin="open sesame\r\n").stdout.strip()
    who = "HTTP\n@user_parameters\n"
    db.define("listed(_user_name text)", "text", "select $1", who + f"@basic_auth kim {hashed}\n@realm reports")
    db.define(
        "asked(_user_name text)",
        "text",
        "select $1",
        who + "@authorize boss\n@basic_auth_command select $2 = reverse($1) "
        "as status, upper($1) || $5 as user_name, array[$1] as user_roles",
    )
    db.define("own(_user_name text)", "text", "select $1", who + "@basic_auth")
    role, server = make_login(db, "kim"), serve({"auth.jwt_secret": SECRET})
    assert server.get("/api/listed", basic("kim", "open sesame")).text == "kim"
    for headers in {}, basic("kim", "no"), basic("eve", "open sesame"), basic(role), bearer(user_name="kim"):
        reply = server.get("/api/listed", headers)
        assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, 'Basic realm="reports", charset="UTF-8"')
    assert server.get("/api/asked", basic("boss", "ssob")).text == "BOSS/api/asked"
    assert [server.get("/api/asked", basic(*pair)).status for pair in (("boss", "x"), ("ab", "ba"))] == [401, 403]
    assert (server.get("/api/own", basic(role)).text, server.get("/api/own", bearer(user_name="x")).status) == (
        role,
        401,
    )


def test_a_resolved_parameter_is_bound_and_never_shown(db, serve):
    db.run("create table secret as select 'kim' as owner, 'key-7' as value")
    db.define(
        "use(_user_name text, _key text)",
        "text",
        "select _key",
        "HTTP\n@mcp Use.\n@user_parameters\n_key = select value from secret where owner = {_user_name}",
    )
    db.define("misuse(_key int)", "int", "select 1", "HTTP\n_key = select value from secret")
    server = serve({"auth.jwt_secret": SECRET})
    assert server.get("/api/use", bearer(user_name="kim")).text == "key-7"
    assert server.value("use", headers=bearer(user_name="' or true --")) is None
    assert server.tools()["use"]["inputSchema"]["properties"] == {}
    assert server.get("/api/use?key=mine").status == 400
    assert "key-7" not in server.get("/api/misuse").text + server.log()


def test_a_sensitive_routines_values_stay_out_of_the_log(db, serve):
    db.define(
        "pay(card text)",
        "void",
        "begin raise '%', card using errcode = 'XX123'; end",
        "HTTP\n@sensitive",
        "language plpgsql",
    )
    server = serve({"log.level": "debug"})
    assert server.post("/api/pay", {"card": "my card number"}).json["reference"] in server.log()
    assert "my card number" not in server.log()


def test_a_token_without_an_id_can_be_signed_out_too(db, serve):
    db.define("leave()", "void", "select", "HTTP POST\n@logout\n@authorize")
    server, headers = serve({"auth.jwt_secret": SECRET}), bearer(user_id="a")
    assert [server.post("/api/leave", headers=headers).status for _ in range(2)] == [204, 401]


def test_a_login_with_roles_is_a_fault(db, check):
    db.define("enter()", "table (user_id int)", "select 1", "HTTP POST\n@login\n@authorize admin")
    assert "would not count" in str(check({"auth.jwt_secret": SECRET})["faults"])


def test_a_routines_own_users_need_no_database_role(db, serve):
    hashed = run_command("hash-password", {}, stdin="pw").stdout.strip()
    db.define("own()", "int", "select 1", f"HTTP\n@basic_auth ann {hashed}")
    server = serve({"auth.jwt_secret": SECRET, "auth.claim_database_role": "role", "auth.database_roles": "reader"})
    assert server.get("/api/own", basic("ann")).text == "1"
