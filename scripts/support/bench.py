"""Measures Howdah beside pgbench, which makes the same call with no server in between."""

import argparse
import contextlib
import re
import signal
import statistics

import sys
import tempfile
import time
import urllib.parse
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from subprocess import CalledProcessError

from bench_jobs import JOBS, Job, jobs, run, seconds_for
from bench_rows import ROWS, SECRET, SQL_FILE, Row, request
from cluster import BIN, Cluster, psql
from distance import distant
from server import Server, command, cpu_seconds, memory_mib

RELOAD_SECONDS = 2


@dataclass
class Contender:
    name: str
    url: str
    pid: int | None
    rates: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)

    def cpu_seconds(self) -> float:
        return cpu_seconds(self.pid) if self.pid else 0

    def send(self, row: Row, body: str, *options: str) -> str:
        headers = [f"-H{name}: {value}" for name, value in row.headers.items()]
        data = ["--data-binary", "@-"] if body else []
        return run(
            "curl",
            "--noproxy",
            "*",
            "-ksS",
            *headers,
            *data,
            *options,
            self.url + row.path.replace("<id>", "7"),
            given=body,
        )

    def prepare(self, row: Row, script: Path) -> None:
        """Checks one reply, and writes wrk's script."""
        if row.session:
            hello = request("initialize", '"protocolVersion":"2025-11-25","capabilities":{}')
            session = self.send(row, hello, "-o/dev/null", "-w%header{mcp-session-id}")
            row = replace(row, headers=row.headers | {"Mcp-Session-Id": session})
        reply = self.send(row, row.body.replace("<id>", "7"))
        if not re.search(row.expected, reply):
            raise RuntimeError(f"unexpected reply {reply[:200]}")
        script.write_text(wrk_script(row))

    def measure(self, row: Row, script: Path, seconds: int) -> None:
        before = self.cpu_seconds()
        output = run("wrk", "-t1", f"-c{row.clients}", f"-d{seconds}s", "-s", str(script), self.url)
        if failure := re.search(r"(Non-2xx|Socket errors).*", output):
            raise RuntimeError(failure[0])
        self.cpu.append((self.cpu_seconds() - before) * 1e6 / number(r"(\d+) requests in", output))
        self.rates.append(number(r"Requests/sec:\s+([\d.]+)", output))


def number(pattern: str, text: str) -> float:
    return float(re.findall(pattern, text)[0])


def wrk_script(row: Row) -> str:
    """The requests are made beforehand, so that wrk spends its share of the machine on sending them."""
    headers = ", ".join(f'["{name}"] = "{value}"' for name, value in row.headers.items())
    body = f'(string.gsub([==[{row.body}]==], "<id>", id))' if row.body else "nil"
    count = 10000 if "<id>" in row.path + row.body else 1
    return f"""
        local requests, turn = {{}}, 0
        function init()
          for i = 1, {count} do
            local id = i * 7919 % 10000 + 1
            requests[i] = wrk.format("{'POST' if row.body else 'GET'}", (string.gsub("{row.path}", "<id>", id)),
                                     {{{headers}}}, {body})
          end
        end
        function request()
          turn = turn % {count} + 1
          return requests[turn]
        end"""


def pgbench(row: Row, script: Path, database: str, seconds: int) -> float:
    output = run(
        str(BIN / "pgbench"),
        "-n",
        *row.pgbench,
        f"-c{min(row.clients, 8)}",
        f"-T{seconds}",
        "-f",
        str(script),
        database,
    )
    return number(r"tps = ([\d.]+)", output)


def measure_row(
    row: Row, contenders: list[Contender], database: str, folder: Path, options: argparse.Namespace
) -> bool:
    if row.setup:
        psql(database, row.setup)
        time.sleep(RELOAD_SECONDS)
    lua, sql = folder / "row.lua", folder / "row.sql"
    sql.write_text(f"\\set id random(1, 10000)\n{row.sql};\n")
    void: dict[str, str] = {}
    floor = []
    for turn in range(options.rounds + 1):
        for contender in (each for each in contenders if each.name not in void):
            try:
                contender.prepare(row, lua)
                contender.measure(row, lua, options.seconds if turn else options.warm_up)
            except (CalledProcessError, RuntimeError) as error:
                void[contender.name] = str(error)
        if turn:
            floor.append(pgbench(row, sql, database, options.seconds))

    yardstick = statistics.median(floor)
    for contender in contenders:
        rates, cpu = contender.rates[-options.rounds :], contender.cpu[-options.rounds :]
        if contender.name in void:
            print(f"{row.name:<15}{contender.name:<8} void: {void[contender.name]}", flush=True)
            continue
        rate = statistics.median(rates)
        cost = f"{statistics.median(cpu):>10.1f}{memory_mib(contender.pid):>10.1f}" if contender.pid else ""
        print(
            f"{row.name:<15}{contender.name:<8}{rate:>10,.0f}{yardstick:>10,.0f}{rate / yardstick:>8.2f}{cost}",
            flush=True,
        )
    return "howdah" not in void


def measure_job(job: Job, database: str, rounds: int) -> None:
    if job.setup:
        psql(database, job.setup)
        time.sleep(RELOAD_SECONDS)
    times = [(seconds_for(job.work), seconds_for(job.floor)) for _ in range(rounds)]
    own, floor = (statistics.median(each) for each in zip(*times))
    print(f"{job.name:<15}{'howdah':<8}{own:>8.2f} s{floor:>8.2f} s{floor / own:>8.2f}", flush=True)


@contextlib.contextmanager
def own_server(row: Row, database: str, folder: Path) -> Iterator[tuple[Contender, str]]:
    """Gives it with the URL by which it reaches the database."""
    settings: dict[str, object] = {}
    with contextlib.ExitStack() as stack:
        if row.way == "tls":
            pem = settings["server.tls_certificate"] = settings["server.tls_key"] = folder / "server.pem"
            run("openssl", "req", "-x509", "-nodes", "-subj", "/CN=localhost", "-keyout", pem, "-out", pem)
        else:
            port = urllib.parse.urlsplit(database).port or 5432
            database = database.replace(f":{port}/", f":{stack.enter_context(distant(port))}/")
        server = stack.enter_context(Server(settings | {"database.url": database})).wait_until_ready()
        yield Contender("howdah", server.url, server.process.pid), database


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"default: all of {', '.join([*ROWS, *JOBS])}")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=3, help="the length of a round")
    parser.add_argument("--warm-up", type=int, default=1, metavar="SECONDS", help="use 10 for a server with a JIT")
    parser.add_argument(
        "--database",
        metavar="URL",
        help="a database that has scripts/support/workload.sql loaded; " "default: a throwaway one",
    )
    parser.add_argument(
        "--other",
        metavar="URL",
        help="also measure the server that is running at this address; " f"its token secret must be {SECRET}",
    )
    parser.add_argument("--other-pid", type=int, metavar="PID", help="that server's process, for its CPU and memory")
    options = parser.parse_args()
    if unknown := set(options.rows) - {*ROWS, *JOBS}:
        parser.error(f"there is no row {', '.join(unknown)}")
    return options


def main() -> int:
    options = parse_options()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        database = options.database
        if not database:
            cluster = stack.enter_context(Cluster())
            database = cluster.create_database("bench", "bench", "bench")
            psql(cluster.admin_url(), "create role howdah_users role bench")
            psql(database, Path(__file__).with_name("workload.sql").read_text())
        if "catalog-tool" in (options.rows or ROWS):
            run(*command("install-catalog", {"database.url": database}))
        (folder / "files").mkdir()
        (folder / "files" / "bench_file.sql").write_text(SQL_FILE)
        settings = {"database.url": database, "auth.jwt_secret": SECRET, "sqlfiles.path": folder / "files"}
        server = stack.enter_context(Server(settings)).wait_until_ready()

        contenders = [Contender("howdah", server.url, server.process.pid)]
        if options.other:
            contenders.append(Contender("other", options.other.rstrip("/"), options.other_pid))
        print(f"{'row':<15}{'server':<8}{'calls/s':>10}{'pgbench':>10}{'ratio':>8}{'CPU us':>10}{'peak MiB':>10}")
        valid = []
        for row in (row for row in ROWS.values() if row.name in (options.rows or ROWS)):
            if row.way == "plain":
                valid.append(measure_row(row, contenders, database, folder, options))
                continue
            with own_server(row, database, folder) as (contender, url):
                valid.append(measure_row(row, [contender], url, folder, options))
        for job in (job for job in jobs(server, database) if job.name in (options.rows or JOBS)):
            measure_job(job, database, options.rounds)
    return 0 if all(valid) else 1


if __name__ == "__main__":
    sys.exit(main())
