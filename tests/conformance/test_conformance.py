"""MCP's own suite and Inspector, against the fixtures beside this file."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from cluster import Cluster, clean_environment, psql
from harness import LEGACY, MODERN, Howdah
from server import BINARY

HERE = Path(__file__).parent
PACKAGES = HERE / "node_modules"


@pytest.fixture(scope="module")
def database():
    with Cluster("fsync = off") as cluster:
        url = cluster.create_database("fixtures", "fixtures", "fixtures")
        psql(url, (HERE / "fixtures.sql").read_text())
        yield url


@pytest.fixture(scope="module")
def server(database):
    with Howdah({"database.url": database, "auth.default": "anonymous"}) as running:
        running.wait_until_ready()
        assert "Not served" not in running.log()
        yield running


def run(program, *arguments, home):
    environment = clean_environment() | {"HOME": str(home), "no_proxy": "*"}
    command = [PACKAGES / ".bin" / program, *arguments]
    return subprocess.run(command, env=environment, cwd=home, text=True, capture_output=True, timeout=300)


def scored_scenarios(era):
    requirements = (PACKAGES / "@modelcontextprotocol" / "conformance" / "requirements" / f"{era}.yaml").read_text()
    return re.findall(r"^  - (\S+)$", re.search(r"^server:\n((?:[ #].*\n|\n)*)", requirements, re.M)[1], re.M)


@pytest.mark.parametrize("era, count", [(LEGACY, 30), (MODERN, 37)])
def test_every_scored_scenario_passes_without_a_warning(server, tmp_path, era, count):
    done = run("conformance", "server", "--url", f"{server.url}/mcp", "--requirements", era, "-o", "out", home=tmp_path)
    scenarios = scored_scenarios(era)
    assert len(scenarios) == count
    problems = []
    for scenario in scenarios:
        (report,) = (tmp_path / "out").glob(f"server-{scenario}-2*/checks.json")
        checks = json.loads(report.read_text())
        assert any(check["status"] == "SUCCESS" for check in checks), (scenario, checks)
        problems += [
            (scenario, check["id"], check.get("errorMessage"))
            for check in checks
            if check["status"] in ("FAILURE", "WARNING")
        ]
    assert problems == []
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("era", ["legacy", "modern"])
@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_the_inspector_works_in_strict_mode(server, database, tmp_path, transport, era):
    launcher = tmp_path / "launch"
    launcher.write_text(f"#!/bin/sh\nexec {BINARY} stdio --set database.url={database}\n")
    launcher.chmod(0o700)

    def inspect(method, *options):
        target = f"{server.url}/mcp" if transport == "http" else launcher
        common = ["--transport", transport, "--protocol-era", era, "--format", "json", "--method", method]
        done = run("mcp-inspector", "--cli", target, *common, *options, home=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert "test_simple_text" in inspect("tools/list", "--strict")
    assert "Some text." in inspect("tools/call", "--tool-name", "test_simple_text")
    assert "Some text." in inspect("resources/read", "--uri", "test://static-text")
    assert "Hello." in inspect("prompts/get", "--prompt-name", "test_simple_prompt")
