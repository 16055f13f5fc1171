"""At ten times the size, the server's CPU time and memory grow no faster than the input."""

import json

import pytest

from bounds import SLACK
from conftest import new_database, serving
from server import cpu_seconds, memory_mib


def body(db, folder, size):
    db.define("f(v jsonb)", "int", "select jsonb_array_length(v)", "HTTP POST")
    document = {"v": [{"id": number, "text": 'a "b"'} for number in range(size * 10000)]}
    return lambda server: server.post("/api/f", document).json == size * 10000


def tool_argument(db, folder, size):
    db.define("f(v jsonb)", "int", "select jsonb_array_length(v)")
    document = json.dumps({"v": [{"id": number} for number in range(size * 20000)]})
    return lambda server: server.value("f", document) == size * 20000


def array(db, folder, size):
    db.run("create type pair as (n int, t text)")
    db.define("f(v pair[])", "pair[]", "select v", "HTTP POST")
    pairs = [{"n": number, "t": "a b"} for number in range(size * 5000)]
    return lambda server: server.post("/api/f", {"v": pairs}).json == pairs


def row(db, folder, size):
    db.define("f()", "table (a text, b text[])", f"select t, array[t] from repeat('a\"', {size * 200000}) t")
    return lambda server: len(server.get("/api/f").json[0]["b"][0]) == size * 400000


def rows(db, folder, size):
    db.define("f()", "setof int", f"select generate_series(1, {size * 30000})")
    return lambda server: len(server.get("/api/f").json) == size * 30000


def columns(db, folder, size):
    names = [f"c{number}" for number in range(size * 150)]
    db.run(f"create table wide ({', '.join(name + ' int' for name in names)})")
    db.define("f(v wide[])", "setof wide", "select * from unnest(v)", "HTTP POST")
    given = [dict.fromkeys(reversed(names), 1)] * 100
    return lambda server: server.post("/api/f", {"v": given}).json == given


def routines(db, folder, size):
    db.run(
        "".join(
            f"create function f{number}(n int) returns int stable return n;"
            f"comment on function f{number} is E'HTTP\\n@mcp A tool.';"
            for number in range(size * 300)
        )
    )
    return lambda server: len(server.get("/openapi.json").json["paths"]) == size * 300


def files(db, folder, size):
    for number in range(size * 100):
        (folder / f"f{number}.sql").write_text(f"-- HTTP GET\n-- @mcp A tool.\nselect :n::int + {number} as n")
    return lambda server: len(server.get("/openapi.json").json["paths"]) == size * 100


def cost(cluster, folder, make, size):
    """From start-up to the end of one request."""
    folder.mkdir()
    with new_database(cluster) as db:
        ask = make(db, folder, size)
        with serving(db, {"sqlfiles.path": folder}) as server:
            assert ask(server)
            return cpu_seconds(server.process.pid), memory_mib(server.process.pid)


@pytest.mark.parametrize("make", [body, tool_argument, array, row, rows, columns, routines, files])
def test_ten_times_the_size_costs_no_more_than_in_proportion(cluster, tmp_path, make, record_property):
    empty = cost(cluster, tmp_path / "0", lambda *_: lambda server: server.get("/openapi.json").status == 200, 0)
    usual, tenfold = (cost(cluster, tmp_path / str(size), make, size) for size in (1, 10))
    time, memory = ([round(each[i] - empty[i], 3) for each in (usual, tenfold)] for i in (0, 1))
    record_property(f"Growth of {make.__name__}: CPU seconds and MiB", (time, memory))
    # Twice the proportion allows for caches and for buffers that double. A square would be a hundred.
    assert time[1] < 20 * max(time[0], 0.01 * SLACK) and memory[1] < 20 * max(memory[0], 2 * SLACK)
