"""A folder of .sql files as a source."""

import pytest

CLEAN = "-- HTTP GET\n-- @mcp Notes.\n-- @param n default 1\n\nselect :n::int as n, 'é\nb' as note;\n"


@pytest.fixture
def folder(tmp_path):
    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return {"sqlfiles.path": tmp_path}

    return write


def test_files_as_editors_save_them_behave_as_clean_ones(serve, folder):
    files = {
        "clean.sql": CLEAN,
        "crlf.sql": CLEAN.replace("\n", "\r\n"),
        "cr.sql": CLEAN.replace("\n", "\r"),
        "bom.sql": "\ufeff" + CLEAN,
        "upper.SQL": CLEAN,
        "unended.sql": CLEAN.rstrip(";\n"),
        "spaced.sql": "\n\n  " + CLEAN.replace("-- ", "--\t") + "\n\n",
        "block.sql": "/**\n * @HTTP GET\n * @MCP Notes.\n * @param n default 1\n */" + CLEAN.split("\n\n")[1],
    }
    server = serve(folder(files))
    for name in (file.split(".")[0] for file in files):
        assert server.get(f"/api/{name}").json == [{"n": 1, "note": "é\nb"}], name
        assert server.tools()[name]["description"] == "Notes."


@pytest.mark.parametrize(
    "text, line, column, cause",
    [
        (
            "-- HTTP\nselect 1;\nselect 'é', :a::int,\n  :long_name::int, nope from pg_class",
            4,
            20,
            '"nope" does not exist',
        ),
        ("-- HTTP\nselect 1 frm x y", 2, 14, "syntax error"),
        ("-- HTTP\nselect 'é', 'open", 2, 13, "unterminated"),
        ("-- HTTP\nselect $1::int, :b", 2, 17, "both $1 and :name"),
        ("-- HTTP\nselect 1; commit; select 2", 2, 11, "one transaction"),
        ("-- HTTP\nselect 1; rollback", 2, 11, "one transaction"),
        ("-- HTTP\ncopy pg_class to stdout", 2, 1, "COPY"),
        ("-- HTTP\nselect 1;\n-- @authorize admin\nselect 2", 3, None, "below the file's header"),
        ("-- HTTP\n-- @returns text\nselect 1; select 2", 2, None, "not those of text"),
        ("-- HTTP\n-- @result a\nselect 1;\n-- @result a\nselect 2", 4, None, "Two results"),
        ("-- HTTP\nselect 1;\n-- @result2 totals\nselect 2", 3, None, "Nothing claims"),
        ("-- HTTP\nselect 'é'".encode("latin-1"), None, None, "not UTF-8"),
        ("-- HTTP\nselect 1".encode("utf-16"), None, None, "not UTF-8"),
    ],
)
def test_a_fault_gives_its_file_line_and_column(check, folder, text, line, column, cause):
    report = check(folder({"bad.sql": text, "good.sql": "-- HTTP\nselect 1"}))
    [fault] = report["faults"]
    assert fault["place"].endswith("/bad.sql") and cause in fault["cause"]
    assert (fault.get("line"), fault.get("column")) == (line, column)
    assert [entry["name"] for entry in report["served"]] == ["/api/good"]


def test_a_script_is_skipped_unchecked_even_if_it_mentions_http(check, folder):
    report = check(folder({"seed.sql": "-- See http://example.com\ncopy t from stdin;\nit's\n\\.\n"}))
    assert report["served"] == report["faults"] == []


def test_globs_choose_and_skip(check, folder, tmp_path):
    settings = folder(
        {
            name: "-- HTTP\nselect 1"
            for name in [
                "a.sql",
                "api/b.sql",
                "api/deep/c.sql",
                "api/old/d.sql",
                "api/e.test.sql",
                "api/.#f.sql",
                "g.txt",
            ]
        }
    )

    def served(**more):
        return "".join(
            entry["name"][5:] for entry in check(settings | {f"sqlfiles.{k}": v for k, v in more.items()})["served"]
        )

    assert served() == "abcd"
    assert served(pattern="api/*.sql") == "b"
    assert served(path=tmp_path / "api/**/*.sql", skip="old/**, *.test.sql") == "bc"


def test_files_of_one_name_collide(check, folder):
    report = check(folder({"a/same.sql": "-- HTTP\nselect 1", "b/same.sql": "-- HTTP\nselect :x::int"}))
    assert report["served"] == [] and len(report["faults"]) == 2


def test_comment_scope_decides_what_counts_below_the_header(serve, folder):
    settings = folder({"f.sql": "-- HTTP\n-- @mcp\n-- Counts.\nselect 1 -- a remark\n;\n-- X-Note: late\nselect 2"})
    assert serve(settings).get("/api/f").headers["X-Note"] is None
    server = serve(settings | {"sqlfiles.comment_scope": "all"})
    assert (server.get("/api/f").headers["X-Note"], server.tools()["f"]["description"]) == ("late", "Counts.")


def test_only_what_cannot_write_is_read_only(db, serve, folder):
    db.run(
        "create table t (n int); create procedure p() language plpgsql as 'begin insert into t values (9); commit; end'"
    )
    db.define("refund(n int)", "int", "insert into t values (n) returning n", "", "language sql")
    files = {
        "plain": "select count(*) from t",
        "calls": "select refund($1)",
        "locks": "select * from t for update",
        "hides": "with d as (delete from t returning n) select * from d",
        "proc": "call p()",
    }
    server = serve(folder({f"{name}.sql": f"-- HTTP\n-- @mcp A.\n{sql}" for name, sql in files.items()}))
    assert [name for name, tool in server.tools().items() if tool["annotations"]["readOnlyHint"]] == ["plain"]
    assert (server.post("/api/calls", {"$1": 4}).json, server.post("/api/proc").status) == ([4], 204)
    assert server.get("/api/plain").json == [2]


def test_a_files_own_begin_sets_the_isolation_level(serve, folder):
    text = "-- HTTP GET\nbegin isolation level serializable;\nshow transaction_isolation;\ncommit;"
    assert serve(folder({"f.sql": text})).get("/api/f").json == {"result1": ["serializable"]}


def test_a_wrong_returns_commits_nothing(db, serve, folder):
    db.run("create table t (n int)")
    text = (
        "-- HTTP POST\ninsert into t values (1);\ncreate temp table x as select 'a';\n-- @returns int\nselect * from x"
    )
    server = serve(folder({"f.sql": text}))
    assert [server.post("/api/f").status for _ in range(3)] == [500] * 3
    assert db.run("select count(*) from t") == 0


def test_slices_defined_parameters_and_tight_placeholders(serve, folder):
    text = (
        "-- HTTP\n-- @define_param name\n-- @param :k int\n-- X-Name: {name}\n"
        "select (array[:k, 6, 7])[2:n] from (select 3 as n) s limit:k"
    )
    reply = serve(folder({"f.sql": text})).get("/api/f?k=1&name=x")
    assert (reply.json, reply.headers["X-Name"]) == ([[6, 7]], "x")


def test_a_remark_inside_a_statement_is_only_a_remark(serve, folder):
    text = "-- HTTP\nselect 1 as a, -- anonymous\n 2 as b -- raw\n"
    text += " -- single\n -- Cache-Key: a\n -- n = a number\nwhere :n > 0"
    settings = folder({"f.sql": text})
    assert serve(settings | {"auth.default": None}).get("/api/f?n=1").status == 401
    reply = serve(settings).get("/api/f?n=1")
    assert (reply.json, reply.headers["Cache-Key"]) == ([{"a": 1, "b": 2}], None)


def test_statements_that_set_up_or_leave_the_transaction(db, serve, folder):
    db.run("create table t (n int)")
    server = serve(
        folder(
            {
                "a.sql": "-- HTTP GET\n-- @single\n-- @result one\nbegin; select 1; commit;",
                "b.sql": "-- HTTP GET\n-- @user_context\n"
                "set transaction isolation level serializable; show transaction_isolation",
                "c.sql": "-- HTTP GET\ncreate index concurrently on t (n)",
                "d.sql": "-- HTTP GET\nset local datestyle = sql; select now()",
            }
        )
    )
    assert [server.get(f"/api/{name}").text for name in "abc"] == ['{"one":1}', '{"result1":["serializable"]}', ""]
    assert server.get("/api/d").status == 500


def test_a_delete_with_an_empty_object_reads_its_query(serve, folder):
    server = serve(folder({"f.sql": "-- HTTP DELETE\n-- @param id default null\nselect :id::int"}))
    assert server.request("DELETE", "/api/f?id=5", "{}").json == [5]


def test_a_deep_expression_is_still_a_read_and_an_endless_one_only_a_fault(check, tmp_path):
    for name, terms in ("deep", 300), ("endless", 200000):
        (tmp_path / f"{name}.sql").write_text("-- HTTP\nselect " + "+".join("1" * terms))
    report = check({"sqlfiles.path": tmp_path})
    assert [(each["kind"], each["name"]) for each in report["served"]] == [("GET", "/api/deep")]
    assert ["54001" in fault["cause"] for fault in report["faults"]] == [True]
