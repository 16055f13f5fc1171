"""Changes go live without a restart."""

import concurrent.futures
import signal
import threading

from server import eventually


def becomes(server, target, text):
    eventually(lambda: text in server.get(target).text, f"{target} to give {text}")


def test_each_kind_of_change_goes_live(db, serve):
    db.run("create type mood as enum ('up'); create type pair as (a int)")
    server = serve()
    db.define("f(m mood default 'up')", "pair[]", 'select array[json_populate_record(null::pair, \'{"a":1,"b":2}\')]')
    becomes(server, "/api/f", '[{"a":1}]')
    db.run("alter type pair rename attribute a to b")
    becomes(server, "/api/f", '[{"b":2}]')
    db.run("alter type mood add value 'down'")
    eventually(lambda: server.tools()["f"]["inputSchema"]["properties"]["m"]["enum"] == ["up", "down"], "the label")
    db.run("alter function f rename to g")
    becomes(server, "/api/g", "[{")
    db.run(f"revoke execute on function g from public, {db.name}")
    eventually(lambda: not server.tools(), "the tool to go")
    db.run(f"grant execute on function g to {db.name}")
    eventually(server.tools, "the tool to return")
    db.comment("g", "HTTP\n@authorize")
    becomes(server, "/api/g", "401")
    db.run("drop function g")
    becomes(server, "/api/g", "404")


def test_saved_files_and_the_tables_under_them_go_live(db, serve, tmp_path):
    db.run("create table t as select 1 as a, 2 as b")
    server = serve({"sqlfiles.path": tmp_path})
    (tmp_path / "new").mkdir()
    file = tmp_path / "new" / "f.sql"
    file.write_text("-- HTTP\nselect * from t")
    becomes(server, "/api/f", '[{"a":1,"b":2}]')
    db.run("alter table t add c int")
    assert server.get("/api/f").json == [{"a": 1, "b": 2, "c": None}]
    file.write_text("-- HTTP\nselect b from t")
    becomes(server, "/api/f", "[2]")
    file.unlink()
    becomes(server, "/api/f", "404")


def test_sighup_reloads_and_temporary_tables_do_not(db, serve):
    server = serve()
    db.run("create temp table scratch (n int)")
    server.process.send_signal(signal.SIGHUP)
    eventually(lambda: server.log().count("Serving") == 2, "a reload")
    db.run("create temp table more_scratch (n int)")
    db.define("f()", "int", "select 1")
    becomes(server, "/api/f", "1")
    assert server.log().count("Serving") <= 4


def test_a_result_that_changes_shape_is_never_misread_nor_written_twice(db, serve):
    db.run("create table log (n int)")
    define = (
        "drop function if exists f; create function f() returns {} language sql as "
        "$$ insert into log values (1); select {} $$; comment on function f is E'HTTP\\n@mcp F.'"
    )
    db.run(define.format("int", "1"))
    server = serve()
    for n in range(3):
        assert server.post("/api/f").text == "1"
        db.run(define.format("jsonb", "'{\"a\": 1}'::jsonb"))
        reply = server.post("/api/f")
        assert (reply.type, reply.json) == ("application/json", {"a": 1}), server.log()
        db.run(define.format("int", "1"))
        assert server.value("f") == 1
    assert db.run("select count(*) from log") == 9


def test_no_request_fails_while_the_schema_churns_and_the_last_change_counts(db, serve):
    db.run("create table t as select 1 as a, 2 as b")
    db.define("rows()", "setof t", "select * from t")
    db.define("slow()", "int", "select 1 from pg_sleep(1.2)")
    server = serve()
    done = threading.Event()

    def hammer():
        statuses = set()
        while not done.is_set():
            statuses.add(server.get("/api/rows").status)
        return statuses

    with concurrent.futures.ThreadPoolExecutor() as pool:
        slow, hammers = pool.submit(server.get, "/api/slow"), [pool.submit(hammer) for _ in range(3)]
        try:
            for n in range(25):
                db.define(f"extra{n}()", "int", f"select {n} from pg_sleep(0.01)")
                server.process.send_signal(signal.SIGHUP)
                db.run("select pg_sleep(0.03)")
            becomes(server, "/api/extra24", "24")
        finally:
            done.set()
    assert [each.result() for each in hammers] == [{200}] * 3
    assert slow.result().text == "1"


def test_a_locked_table_holds_up_no_other_change(db, serve, tmp_path):
    db.run("create table t (n int)")
    db.define("f()", "int", "select 1")
    (tmp_path / "add.sql").write_text("-- HTTP POST\ninsert into t values (:n)")
    server = serve({"sqlfiles.path": tmp_path})
    db.admin("begin; lock t")
    db.comment("f", "HTTP\n@authorize")
    becomes(server, "/api/f", "401")
    late = serve({"sqlfiles.path": tmp_path})
    assert (server.get("/api/add").status, late.get("/api/add").status) == (405, 404)
    db.admin("commit")
    becomes(late, "/api/add", "405")


def test_a_changed_composite_or_enum_is_never_misread(db, serve):
    db.run("create type pair as (a text, b text); create table t (n int); create table kept (doc json)")
    db.define("keep(p pair)", "void", "insert into kept values (to_json(p))", traits="language sql")
    db.define("add()", "table (ok bool, r t)", "insert into t values (1) returning true, t", traits="language sql")
    mood = (
        "drop type if exists mood cascade; create type mood as enum ('up'); "
        "create function feel(m mood) returns text return m::text; comment on function feel is 'HTTP GET'"
    )
    db.run(mood)
    server = serve({"database.pool_size": 1})
    assert [server.post("/api/add").status, server.get("/api/feel?m=up").status] == [200, 200]
    db.run("alter type pair drop attribute a, add attribute c text")
    assert server.post("/api/keep", {"pB": "B"}).status == 204
    assert db.run("select doc from kept") == {"b": "B", "c": None}
    db.run("alter table t add z int")
    assert (server.post("/api/add").json, db.run("select count(*) from t")) == ([{"ok": True, "n": 1, "z": None}], 2)
    db.run(mood)
    assert server.get("/api/feel?m=up").text == "up"


def test_a_new_search_path_or_sequence_name_mends_a_file(db, serve, tmp_path):
    db.run("create schema other; create table other.t as select 7; create sequence old")
    (tmp_path / "a.sql").write_text("-- HTTP GET\nselect * from t")
    (tmp_path / "b.sql").write_text("-- HTTP GET\nselect nextval('new')")
    server = serve({"sqlfiles.path": tmp_path})
    db.run("alter sequence old rename to new")
    becomes(server, "/api/b", "[1]")
    db.run(f"alter role {db.name} set search_path = other, public")
    becomes(server, "/api/a", "[7]")
