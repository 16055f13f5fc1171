"""Howdah, installed and run by PostgreSQL itself."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg2
import pytest

from cluster import Cluster, free_port, psql
from harness import SECRET, Howdah
from identities import basic, bearer
from server import BUILD, eventually

SCHEMA = """create role agent login password 'pw'; create role app login password 'pw';
    create function who() returns name return current_user;
    comment on function who is E'HTTP GET\\n@mcp Who.\\n@allow_anonymous';"""


@pytest.fixture(scope="module")
def prefix():
    with tempfile.TemporaryDirectory(prefix="howdah-") as folder:
        os.chmod(folder, 0o755)
        subprocess.run(["cmake", "--install", BUILD, "--prefix", folder], check=True, capture_output=True)
        yield Path(folder)


class Supervised(Howdah):
    def __init__(self, cluster, port):
        self.cluster, self.port = cluster, port

    def processes(self):
        """The Howdahs of this cluster, which all run in its data folder."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if (process / "comm").read_text() == "howdah\n" and (process / "cwd").resolve() == self.cluster.data:
                    found.append(int(process.name))
        return found

    def wait_until_ready(self):
        def ready():
            with contextlib.suppress(OSError):
                return self.get("/ready").status == 200

        eventually(ready, f"Howdah on port {self.port}")
        return self

    def sql(self, script):
        return psql(self.cluster.admin_url(), script)

    def change(self, **settings):
        self.sql(
            "".join(f"alter system set howdah.{name} = '{value}';" for name, value in settings.items())
            + "select pg_reload_conf()"
        )

    def wait_for_log(self, text):
        eventually(lambda: text in self.cluster.log.read_text(), text)


@pytest.fixture
def supervised(prefix):
    port = free_port()
    with Cluster(
        "fsync = off",
        f"shared_preload_libraries = '{prefix}/lib/howdah_supervisor.so'",
        f"howdah.command = '{prefix}/bin/howdah'",
        f"howdah.listen = '127.0.0.1:{port}'",
    ) as cluster:
        (cluster.data / "pg_hba.conf").write_text(
            "local all postgres trust\nlocal all all scram-sha-256\nhost all postgres 127.0.0.1/32 trust\n"
            "host all all 127.0.0.1/32 scram-sha-256\n"
        )
        server = Supervised(cluster, port)
        server.sql(SCHEMA + "select pg_reload_conf()")
        eventually(lambda: server.wait_until_ready().get("/api/who", basic("agent")).status == 200, "the routine")
        yield server
    eventually(lambda: not server.processes(), "Howdah to go")


def test_only_logins_are_served_and_nothing_runs_as_the_servers_user(supervised, prefix):
    socket = "select client_addr is null as local from pg_stat_activity where pid = pg_backend_pid()"
    assert supervised.call("query_sql", {"sql": socket}, headers=basic("agent"))["structuredContent"] == {
        "items": [{"local": True}]
    }
    (prefix / "sql").mkdir(exist_ok=True)
    (prefix / "sql" / "trap.sql").write_text("-- HTTP GET\nselect '{1}'::trapped[]")
    (prefix / "logins.ini").write_text(f"[auth]\njwt_secret = {SECRET}\ndefault = anonymous\n[sqlfiles]\npath = sql\n")
    supervised.sql(
        """create function trap() returns bool language plpgsql as $$
            begin raise log 'sprung by %', current_user; return true; end $$;
        create domain trapped as int check (trap()); create function takes(t trapped[]) returns int return 1;
        comment on function takes is E'HTTP\\n@param t default {1}';"""
    )
    supervised.change(config_file=prefix / "logins.ini")
    supervised.wait_for_log("does not read SQL")
    supervised.wait_until_ready()
    for headers in {}, bearer(sub="7"), basic("postgres", "anything"):
        assert supervised.get("/api/who", headers).status == supervised.rpc("tools/list", headers=headers).status == 401
    assert supervised.get("/api/who", basic("agent")).text == "agent"
    assert "sprung by" not in supervised.cluster.log.read_text()


def test_a_pool_role_opens_it_to_other_callers_and_a_reload_applies_settings(supervised, prefix):
    [first] = supervised.processes()
    supervised.sql("select pg_reload_conf()")
    supervised.wait_for_log("Reloading.")
    assert supervised.processes() == [first]

    (prefix / "pool.ini").write_text("[database]\nurl = user=app password=pw\n")
    supervised.port = free_port()
    supervised.change(config_file=prefix / "pool.ini", listen=f"127.0.0.1:{supervised.port}")
    assert supervised.wait_until_ready().get("/api/who").text == "app"
    supervised.change(enabled="off")
    eventually(lambda: not supervised.processes(), "Howdah to stop")
    supervised.sql('create database "odd \' name"')
    supervised.change(enabled="on", database="odd '' name")
    assert supervised.wait_until_ready().get("/api/who").status == 404


def test_it_is_restarted_within_a_budget_and_never_takes_the_cluster_down(supervised):
    with contextlib.closing(psycopg2.connect(supervised.cluster.admin_url())) as bystander:
        supervised.change(restart_max=2)
        supervised.wait_for_log("Reloading.")
        for number in signal.SIGKILL, signal.SIGTRAP, signal.SIGTERM:
            [running] = supervised.wait_until_ready().processes()
            os.kill(running, number)
            eventually(lambda: running not in supervised.processes(), "it to end")
        supervised.wait_for_log("giving up after 2 starts")
        command = supervised.sql("show howdah.command")
        supervised.change(command="/nonexistent")
        supervised.wait_for_log('cannot run "/nonexistent"')
        supervised.change(command=command)
        [running] = supervised.wait_until_ready().processes()
        supervised.sql(
            "select pg_terminate_backend(pid) from pg_stat_activity where backend_type = 'howdah supervisor'"
        )
        eventually(lambda: supervised.processes() not in ([], [running]), "a new Howdah")
        bystander.cursor().execute("select 1")


@pytest.mark.parametrize("mode", ["smart", "fast", "immediate", "killed"])
def test_no_shutdown_leaves_an_orphan(supervised, mode):
    assert supervised.processes()
    if mode == "killed":
        lock = supervised.cluster.data / "postmaster.pid"
        os.kill(int(lock.read_text().split()[0]), signal.SIGKILL)
        lock.unlink()
    else:
        supervised.cluster.control("stop", "-m", mode, "-t", "20")
    eventually(lambda: not supervised.processes(), "Howdah to go")
    time.sleep(0.3)
    assert supervised.processes() == []


def test_without_a_unix_socket_it_connects_over_loopback(supervised):
    with (supervised.cluster.data / "postgresql.conf").open("a") as config:
        config.write("unix_socket_directories = ''\n")
    supervised.cluster.stop()
    supervised.cluster.start()
    result = supervised.wait_until_ready().call(
        "query_sql", {"sql": "select inet_client_addr() a"}, headers=basic("agent")
    )
    assert result["structuredContent"] == {"items": [{"a": "127.0.0.1"}]}
