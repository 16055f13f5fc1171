"""The manual's examples run, in the order written.

An `sql` block runs as the superuser, or is saved if its first line names a file. A `console` block's commands must
print what follows them. An `ini` block must be accepted.
"""

import re
import signal
import subprocess

import pytest

from cluster import BIN, Cluster, clean_environment, psql
from conftest import serving
from harness import SECRET, run_command
from server import BINARY, ROOT, eventually

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks_of(page):
    return re.findall(r"^```(sql|console|ini)\n(.*?)^```$", page.read_text(), re.M | re.S)


def reload(server):
    loads = server.log().count("Serving")
    server.process.send_signal(signal.SIGHUP)
    eventually(lambda: server.log().count("Serving") > loads, "a reload")


def run_session(text, server, folder, environment):
    for command, wanted in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
        command = command.replace("localhost:8080", f"localhost:{server.port}")
        command = command.replace("postgresql://app@localhost/shop", environment["SHOP_URL"])
        done = subprocess.run(
            command, shell=True, cwd=folder, env=environment, text=True, capture_output=True, timeout=30
        )
        assert (done.returncode, done.stdout.strip()) == (0, wanted.strip()), done.stderr


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    (tmp_path / "sql").mkdir()
    with Cluster("fsync = off") as cluster:
        psql(cluster.admin_url(), "create database shop; alter role postgres password 'admin';")
        url = cluster.url("shop", "postgres", "admin")
        (tmp_path / "howdah.ini").write_text(f"[database]\nurl = {url}\n")
        environment = clean_environment() | {"no_proxy": "*", "JWT_SECRET": SECRET, "CLUSTER_SECRET": SECRET}
        environment["SHOP_URL"] = url
        environment["PATH"] = f"{BINARY.parent}:{BIN}:{environment['PATH']}"
        settings = {
            "database.url": url,
            "auth.default": None,
            "auth.jwt_secret": SECRET,
            "sqlfiles.path": tmp_path / "sql",
        }
        with serving(None, settings) as server:
            for language, text in blocks_of(page):
                if language == "ini":
                    (tmp_path / "example.ini").write_text(text)
                    done = run_command(
                        "check",
                        settings | {"auth.default": "authenticated"},
                        config=tmp_path / "example.ini",
                        environment=environment,
                    )
                    assert done.returncode == 0, done.stdout + done.stderr
                elif language == "console":
                    reload(server)
                    run_session(text, server, tmp_path, environment)
                elif file := re.match(r"-- (sql/\S+)\n", text):
                    (tmp_path / file[1]).write_text(text)
                else:
                    psql(url, text)
            assert "Not served" not in server.log()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = (page.parent / target if target else page).read_text(errors="replace")
        headings = [
            re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", linked, re.M)
        ]
        assert not anchor or anchor in headings, f"{target}#{anchor}"


def test_every_setting_is_in_the_reference():
    sources = [path for folder in ("host", "plugins") for path in (ROOT / folder).rglob("*.cpp")]
    keys = {key for path in sources for key in re.findall(r'settings(?:\(\))?\.\w+\(\s*"\w+\.(\w+)"', path.read_text())}
    reference = (ROOT / "docs" / "settings.md").read_text()
    assert len(keys) > 40 and [key for key in keys if f"{key}`" not in reference] == []


def test_each_promise_names_a_test_that_exists():
    named = re.findall(r"`(test_\w+)`", (ROOT / "docs" / "reliability.md").read_text())
    tests = "".join(f"def {path.stem}(" + path.read_text() for path in (ROOT / "tests" / "blackbox").glob("test_*.py"))
    assert len(named) > 30 and [name for name in named if f"def {name}(" not in tests] == []
