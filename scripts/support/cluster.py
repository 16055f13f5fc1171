"""A throwaway PostgreSQL on loopback."""

import contextlib
import os
import pwd
import random
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from typing import Any

BIN = Path(os.environ.get("HOWDAH_PG_BIN", "/usr/lib/postgresql/15/bin"))


def free_port() -> int:
    """Below the range that outgoing connections take theirs from, so that it stays free until it is used."""
    while True:
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", random.SystemRandom().randrange(10000, 32768)))
            return int(probe.getsockname()[1])


def clean_environment() -> dict[str, str]:
    """Without the user's own PG* variables, which could point anywhere."""
    return {name: value for name, value in os.environ.items() if not name.startswith("PG")}


class Cluster:
    """Everyone needs a password over TCP. The Unix socket, in a private folder, trusts its owner."""

    def __init__(self, *settings: str, standby_of: "Cluster | None" = None) -> None:
        self.primary = standby_of
        self.folder = Path(tempfile.mkdtemp(prefix="howdah-pg-"))
        self.data = self.folder / "data"
        self.log = self.folder / "log"
        self.port = free_port()
        self.settings = [
            f"port = {self.port}",
            "listen_addresses = '127.0.0.1'",
            f"unix_socket_directories = '{self.folder}'",
            *settings,
        ]
        # PostgreSQL refuses to run as root.
        self.owner = pwd.getpwnam("nobody") if os.geteuid() == 0 else None

    def __enter__(self) -> "Cluster":
        try:
            if self.owner:
                os.chown(self.folder, self.owner.pw_uid, self.owner.pw_gid)
            if self.primary:
                self._run("pg_basebackup", "-D", str(self.data), "-d", self.primary.admin_url(), "-RNc", "fast")
            else:
                self._run(
                    "initdb",
                    "-D",
                    str(self.data),
                    "-U",
                    "postgres",
                    "-E",
                    "UTF8",
                    "--no-locale",
                    "--no-sync",
                    "--auth-local=trust",
                    "--auth-host=scram-sha-256",
                )
            with (self.data / "postgresql.conf").open("a") as config:
                config.write("\n".join(self.settings) + "\n")
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        if (self.data / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.folder)

    def start(self) -> None:
        self.control("start", "-l", str(self.log))

    def stop(self, mode: str = "fast") -> None:
        self.control("stop", "-m", mode)

    def control(self, *arguments: str) -> None:
        self._run("pg_ctl", "-D", str(self.data), "-w", *arguments)

    def url(self, database: str, user: str, password: str) -> str:
        return f"postgresql://{user}:{password}@127.0.0.1:{self.port}/{database}"

    def admin_url(self, database: str = "postgres") -> str:
        return f"host={self.folder} port={self.port} user=postgres dbname={database}"

    def create_database(self, name: str, owner: str, password: str) -> str:
        """Makes a database and the ordinary role that owns it, and returns that role's URL."""
        psql(
            self.admin_url(), f"create role {owner} login password '{password}'; create database {name} owner {owner};"
        )
        return self.url(name, owner, password)

    def _run(self, program: str, *arguments: str) -> None:
        identity: dict[str, Any] = {}
        if self.owner:
            identity = {"user": self.owner.pw_uid, "group": self.owner.pw_gid, "extra_groups": []}
        done = subprocess.run(
            [str(BIN / program), *arguments],
            cwd=self.folder,
            env=clean_environment(),
            text=True,
            capture_output=True,
            start_new_session=True,
            **identity,
        )
        if done.returncode != 0:
            raise RuntimeError(f"{program} failed: {done.stderr}{self.log.read_text() if self.log.exists() else ''}")


def psql(url: str, script: str) -> str:
    done = subprocess.run(
        [str(BIN / "psql"), "-XqAt", "-v", "ON_ERROR_STOP=1", url],
        input=script.encode(),
        env=clean_environment() | {"PGCLIENTENCODING": "UTF8"},
        capture_output=True,
    )
    if done.returncode != 0:
        raise RuntimeError(done.stderr.decode())
    return done.stdout.decode().strip()
