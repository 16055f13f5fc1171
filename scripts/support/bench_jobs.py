"""What the benchmark times once for each round, each beside the least that PostgreSQL's own tools need for it."""

import itertools
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bench_rows import COMMENTS, POINT, modern_tool_call
from cluster import BIN, clean_environment, psql
from server import Server, command, eventually

ROUTINES = r"""
    select format('create or replace function bench_many_%s(id int, note text default null) returns setof bench_item
                   language sql stable as $$ select * from bench_item where id = $1 $$', n),
           format('comment on function bench_many_%s is %L', n, E'HTTP\n@mcp Look up an item.\n@allow_anonymous')
    from generate_series(1, 10000) n \gexec"""
SIGNATURES = COMMENTS.replace("proname,", "proname, pg_get_function_arguments(p.oid), pg_get_function_result(p.oid),")


@dataclass(frozen=True)
class Job:
    name: str
    work: Callable[[], object]
    floor: Callable[[], object]
    setup: str = ""


def run(*words: object, given: str = "") -> str:
    return subprocess.run(
        [str(word) for word in words], env=clean_environment(), input=given, check=True, text=True, capture_output=True
    ).stdout


def seconds_for(work: Callable[[], object]) -> float:
    started = time.monotonic()
    work()
    return time.monotonic() - started


def jobs(server: Server, database: str) -> Iterator[Job]:
    def download(path: str) -> Callable[[], object]:
        return lambda: run("curl", "--noproxy", "*", "-fsSo", "/dev/null", server.url + path)

    def copy(query: str) -> Callable[[], object]:
        return lambda: run(BIN / "psql", "-Xo", "/dev/null", "-c", f"copy ({query}) to stdout", database)

    def stdio() -> None:
        calls = "".join(modern_tool_call("bench_point", f'{{"id":{n % 10000 + 1}}}') + "\n" for n in range(40000))
        if run(*command("stdio", {"database.url": database}), given=calls).count('"isError":false') != 40000:
            raise RuntimeError("a call failed")

    def reload() -> None:
        path = f"/api/turn-{next(turns)}"
        psql(database, f"comment on function bench_many_1 is E'HTTP GET {path}\\n@allow_anonymous'")
        eventually(lambda: run("curl", "--noproxy", "*", "-s", f"{server.url}{path}?id=1").startswith("["), path)

    turns = itertools.count()
    points = f"\\set id random(1, 10000)\n{POINT}"
    yield Job("million", download("/api/bench-rows?n=1000000"), copy("select * from bench_rows(1000000)"))
    yield Job(
        "stdio", stdio, lambda: run(BIN / "pgbench", "-nMprepared", "-c8", "-t5000", "-f-", database, given=points)
    )
    yield Job("check", lambda: run(*command("check", {"database.url": database})), copy(SIGNATURES), ROUTINES)
    yield Job("reload", reload, copy(SIGNATURES), ROUTINES)
    yield Job("openapi", download("/openapi.json"), copy(SIGNATURES), ROUTINES)


JOBS = ["million", "stdio", "check", "reload", "openapi"]
