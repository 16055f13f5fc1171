"""A running `howdah serve`."""

import os
import re
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from cluster import clean_environment

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HOWDAH_BUILD", ROOT / "build"))
BINARY = BUILD / "bin" / "howdah"
T = TypeVar("T")


def eventually(probe: Callable[[], T | None], what: str, seconds: float = 15) -> T:
    """Asks until the answer is true."""
    deadline = time.monotonic() + seconds
    while not (answer := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"after {seconds} s, still waiting for {what}")
        time.sleep(0.01)
    return answer


def command(name: str, settings: Mapping[str, object], config: Path | None = None) -> list[str]:
    options = ["--config", str(config)] if config else []
    for key, value in settings.items():
        options += ["--set", f"{key}={value}"]
    return [str(BINARY), name, *options]


def memory_mib(pid: int, field: str = "VmHWM") -> float:
    """By default the most that the process has ever had resident."""
    line = next(line for line in Path(f"/proc/{pid}/status").read_text().splitlines() if line.startswith(field))
    return int(line.split()[1]) / 1024


def cpu_seconds(pid: int) -> float:
    return time.clock_gettime(~pid << 3 | 2)  # What clock_getcpuclockid() gives.


class Server:
    def __init__(
        self,
        settings: Mapping[str, object],
        config: Path | None = None,
        environment: Mapping[str, str] | None = None,
        launcher: Sequence[str] = (),
    ) -> None:
        self._log = tempfile.NamedTemporaryFile(prefix="howdah-log-")
        self.process = subprocess.Popen(
            [*launcher, *command("serve", {"server.listen": "127.0.0.1:0", **settings}, config)],
            env=clean_environment() | dict(environment or {}),
            stderr=self._log,
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            self.url = self.wait_for_log(r"Listening on (\S+:\d+)")[1]
            self.port = int(self.url.rsplit(":", 1)[1])
        except BaseException:
            self.__exit__()
            raise

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        try:
            self.process.wait(40)
        finally:
            self.process.kill()

    def log(self) -> str:
        return Path(self._log.name).read_text(errors="replace")

    def wait_for_log(self, pattern: str, seconds: float = 15) -> re.Match[str]:
        def search() -> re.Match[str] | None:
            exited = self.process.poll() is not None
            match = re.search(pattern, self.log())
            if exited and not match:
                raise RuntimeError(f"howdah exited with {self.process.returncode}:\n{self.log()}")
            return match

        return eventually(search, f"{pattern} in the log", seconds)

    def wait_until_ready(self) -> "Server":
        self.wait_for_log(r"Serving \d+ routines")
        return self


def fetch(url: str, body: str | None = None, headers: Mapping[str, str] | None = None) -> str:
    request = urllib.request.Request(url, body.encode() if body else None, dict(headers or {}))
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30) as response:
        return str(response.read().decode())
