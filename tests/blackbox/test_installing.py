"""The installed tree, the SDK, and what is in the packages."""

import re
import shutil
import subprocess

import pytest

import server as server_module
from server import BUILD, ROOT


def run(*command):
    done = subprocess.run(command, text=True, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def test_the_example_plugin_builds_against_a_moved_prefix_and_loads_by_name(
    db, serve, check, prefix, tmp_path, monkeypatch
):
    assert not [path for path in (prefix / "lib" / "cmake").rglob("*.cmake") if str(ROOT) in path.read_text()]
    source, build = shutil.copytree(ROOT / "examples" / "plugin", tmp_path / "source"), tmp_path / "build"
    run("cmake", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build, "--parallel", "2")
    assert "100% tests passed" in run("ctest", "--test-dir", build)
    run("cmake", "--install", build, "--prefix", prefix)

    db.define("old()", "int", "select 1", "HTTP\n@mcp Old.\n@sunset 2001-01-01")
    db.define("new()", "int", "select 1", "HTTP\n@sunset 2999-01-01")
    (tmp_path / "howdah.ini").write_text("[plugins]\nsunset = on\n[sunset]\nadvice = Use new.\n")
    monkeypatch.setattr(server_module, "BINARY", prefix / "bin" / "howdah")
    server = serve(config=tmp_path / "howdah.ini")
    assert (server.get("/api/new").status, server.get("/api/old").status) == (
        200,
        410,
    ) and "Use new." in server.tool_error("old")
    assert server.get("/sunsets").json == {"public.new()": "2999-01-01", "public.old()": "2001-01-01"}
    assert server.get("/docs").status == 200 and check()["served"] == []


def test_the_manual_page_has_every_command(prefix):
    page = (prefix / "share" / "man" / "man1" / "howdah.1").read_text().replace("\\-", "-")
    commands = re.findall(r"^  ([a-z-]+) ", run(prefix / "bin" / "howdah", "--help").split("Options:")[0], re.M)
    assert len(commands) == 7 and all(re.search(f"^\\.BR? {command}", page, re.M) for command in commands)


def test_the_packages_have_their_files_and_name_what_they_need(tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    for name, files, needs in [
        (
            "howdah",
            ["bin/howdah", "lib/howdah/mcp.so", "howdah.service", "howdah.1", "howdah.ini"],
            ["libpq5", "libre2"],
        ),
        ("howdah-supervisor", ["howdah_supervisor.so"], ["howdah (=", "postgresql-"]),
        ("howdah-sdk", ["HowdahConfig.cmake", "plugin.hpp", "libhowdah-api.a"], ["howdah (=", "libpoco-dev"]),
    ]:
        (package,) = tmp_path.glob(f"{name}_*.deb")
        contents, depends = run("dpkg-deb", "--contents", package), run("dpkg-deb", "--field", package, "Depends")
        assert all(file in contents for file in files) and all(each in depends for each in needs)
