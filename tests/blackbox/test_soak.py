"""Calls of every kind, and reloads, for long enough that a leak would show."""

import itertools
import signal
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bounds import LONG, SLACK
from harness import LEGACY, MODERN, SECRET
from identities import basic, bearer, make_login
from server import memory_mib
from streams import Agent, Events


def test_memory_is_flat_under_calls_and_reloads(db, serve, tmp_path, record_property):
    db.run("create unlogged table t (n int); grant all on t to public")
    db.define("rows(n int)", "table (id int, tags text[])", "select g, array['a', 'b c'] from generate_series(1, n) g")
    db.define("kept(n int)", "int", "select n", "HTTP\n@cached")
    db.define("enter(n int)", "int", "insert into t values (1 / n) returning n", traits="language sql")
    db.define("nap()", "void", "select pg_sleep(5)")
    (tmp_path / "file.sql").write_text("-- HTTP GET\nselect :n::int as n")
    server = serve({"auth.jwt_secret": SECRET, "sqlfiles.path": tmp_path, "cache.max_size": "1MiB"})
    login = basic(make_login(db, "kim"))
    end = time.monotonic() + (1200 if LONG else 10)

    def calls(number):
        yield server.get(f"/api/rows?n={number % 200}", bearer(sub=str(number))).status == 200
        yield server.get(f"/api/kept?n={number}").json == number
        yield server.get(f"/api/file?n={number}").json == [number]
        yield server.post("/api/enter", {"n": number % 2}).status == (200 if number % 2 else 400)
        yield not Agent(server, (LEGACY, MODERN)[number % 2]).call("rows", {"n": 3})["result"]["isError"]
        if number % 50 == 0:
            yield len(server.get("/api/rows?n=20000").json) == 20000
            yield "rows" in server.tools() and server.get("/openapi.json").status == 200
            yield not server.call("query_sql", {"sql": "select 1"}, headers=login)["isError"]
            with Agent(server, MODERN).listen(), Events(server, "GET", "/api/nap"):
                time.sleep(0.02)

    def work(first):
        count = 0
        for number in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(first, 3)):
            results = list(calls(number))
            assert all(results), results
            count += len(results)
            # Each call takes a port of its own, and those must last.
            time.sleep(0.03)
        return count

    samples, files = [], Path(f"/proc/{server.process.pid}/fd")
    with ThreadPoolExecutor(3) as pool:
        counts = pool.map(work, range(3))
        while time.monotonic() < end:
            turn = len(samples)
            db.define("changing()", "int", f"select {turn}", f"HTTP\n@path /turn/{turn}\n@mcp Turn {turn}.")
            if turn % 10 == 0:
                server.process.send_signal(signal.SIGHUP)
            time.sleep(0.5)
            samples.append((memory_mib(server.process.pid, "VmRSS"), len(list(files.iterdir()))))

    # The caches fill at first, and the allocator gives memory back in steps of a few MiB.
    quarter = len(samples) // 4
    quarters = [samples[part * quarter : (part + 1) * quarter] for part in range(4)]
    memory, descriptors = (
        [round(statistics.median(sample[i] for sample in each), 1) for each in quarters] for i in (0, 1)
    )
    record_property("Soak: calls, reloads, MiB by quarter", (sum(counts), server.log().count("Serving"), memory))
    assert memory[3] < (max(memory[:3]) + 4) * SLACK and descriptors[3] < descriptors[2] + 20
