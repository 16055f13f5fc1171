"""What is served and what is not, as `howdah check` and the log tell it."""

import pytest

from harness import run_command


def names(report):
    return [entry["name"] for entry in report["served"]]


@pytest.mark.parametrize(
    "line, cause",
    [
        ("@authorise admin", "looks like @authorize"),
        ("authorize: admin", "looks like @authorize"),
        ("@authorize\nanonymous", "would undo @authorize"),
        ("@frobnicate", "Nothing claims"),
        ("encrypt _ssn", "NpgsqlRest's that Howdah does not have yet"),
        ("@upload", "NpgsqlRest's that Howdah does not have yet"),
        ("@timeout soon", "not well-formed"),
        ("@param _nope other", "not a parameter"),
        ("@param _ssn ssn nosuchtype", "no type"),
        ("@param _ssn default many", "does not fit"),
        ("@path /x/{nope}", "neither plain text nor a parameter"),
        ("@path /MCP", "server's own"),
        ("@error_code_policy none", "no error policy"),
        ("@mcp_name two words", "not well-formed"),
        ("@mcp_name größe", "cannot be a tool's name"),
        ("Content-Length: 3", "Only the server"),
    ],
)
def test_a_faulty_routine_is_served_nowhere_and_the_rest_is(db, check, line, cause):
    db.define("faulty(_ssn int)", "int", "select 1", f"HTTP GET\n@mcp A tool.\n{line}")
    db.define("sound()", "int", "select 1")
    report = check()
    assert names(report) == ["/api/sound", "sound"]
    [fault] = report["faults"]
    assert fault["place"] == "public.faulty(integer)" and cause in fault["cause"] and fault["fix"]


def test_the_table_says_who_may_call_and_then_every_fault(db, serve):
    db.define("a()", "int", "select 1", "HTTP GET\n@authorize admin, staff\n@mcp A.")
    db.define("b()", "int", "select 1", "HTTP POST /b\n@allow_anonymous")
    db.define("c()", "int", "select 1", "HTTP\n@one\n@two")
    done = run_command("check", {"database.url": db.url})
    lines = done.stdout.splitlines()
    assert done.returncode == 1
    assert lines[:4] == [
        "KIND  NAME    WHO MAY CALL         SOURCE",
        "GET   /api/a  role admin or staff  public.a()",
        "POST  /b      anyone               public.b()",
        "tool  a       role admin or staff  public.a()",
    ]
    assert [line[:20] for line in lines[5:7]] == ["fault: public.c():2:", "fault: public.c():3:"]
    assert "Not served: public.c():2: Nothing claims the annotation @one. Fix:" in serve().log()


def test_ignored_words_do_nothing_and_are_not_prose(db, serve, check):
    db.define("f()", "int", "select 1", "/**\n * Counts.\r\n * @author someone\n * @cached\n *\t@mcp\n")
    assert serve().tools()["f"]["description"].endswith("Counts.")
    db.comment("f", "HTTP\n@ours")
    assert names(check({"annotations.ignore": "ours"})) == ["/api/f"]


@pytest.mark.parametrize("comment", ["HTTP", "@mcp Finds."])
def test_neither_side_of_a_collision_is_served(db, check, comment):
    for kind, returns in ("int", "setof int"), ("text", "int"):
        db.run(f"create function find(k {kind}) returns {returns} language sql stable as 'select 1'")
        db.comment(f"find({kind})", comment)
    report = check()
    assert report["served"] == [] and len(report["faults"]) == 2
    assert (
        report["faults"][0]["place"] == "public.find(integer)" and "public.find(text)" in report["faults"][0]["cause"]
    )


def test_long_tool_names_draw_a_warning(db, check):
    for last in "ab":
        db.define("x" * 62 + last + "()", "int", "select 1", "@mcp Long.")
    report = check()
    assert len(set(names(report))) == 2 and all("@mcp_name" in warning["fix"] for warning in report["warnings"])
    assert len(report["warnings"]) == 2


def test_a_strangers_routine_neither_serves_nor_collides(db, check):
    db.define("ours()", "int", "select 1", "HTTP GET /x")
    db.define("theirs()", "int", "select 2", "HTTP GET /x")
    db.admin(f"create role {db.name}_guest; alter function theirs owner to {db.name}_guest")
    report = check()
    assert [entry["place"] for entry in report["served"]] == ["public.ours()"]
    assert "is not trusted" in report["faults"][0]["cause"]
    assert check({"database.trusted_owners": f"{db.name}_guest"})["served"] == []
    db.admin(f"grant {db.name} to {db.name}_guest")
    assert check()["served"] == []


def test_schemas_can_be_chosen_and_left_out(db, check):
    for schema in "api_a", "api_b", "private":
        db.run(f"create schema {schema}")
        db.define(f"{schema}.f()", "int", "select 1", "HTTP")
    assert names(check({"database.schemas": "api_*", "database.exclude_schemas": "api_b"})) == ["/api/api-a/f"]


@pytest.mark.parametrize(
    "signature, returns, body",
    [("f(a anyelement)", "int", "return 1;"), ("f()", "trigger", "return new;"), ("f(r record)", "int", "return 1;")],
)
def test_what_cannot_be_called_is_a_fault(db, check, signature, returns, body):
    db.define(signature, returns, f"begin {body} end", traits="language plpgsql")
    assert "wraps it" in check()["faults"][0]["fix"]


def test_names_that_need_quoting_stay_names(db, serve):
    db.run("""create schema "a""b"; create function "a""b"."x"");--"("p""q" int) returns int return 7""")
    db.comment('"a""b"."x"");--"', "HTTP GET /odd")
    assert serve().get("/odd?p%22q=1").text == "7"
