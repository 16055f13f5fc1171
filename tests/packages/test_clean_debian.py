"""Both ways in, each in a Debian root that has nothing else. It takes root, and this machine's package sources."""

import shutil
import subprocess
from pathlib import Path

import pytest

from cluster import Cluster, free_port, psql
from server import BUILD, ROOT, eventually, fetch


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    root = tmp_path_factory.mktemp("debian")
    root.chmod(0o755)
    sources = subprocess.check_output(["apt-get", "indextargets", "--format", "$(RELEASE) $(REPO_URI)"], text=True)
    mirror = next(line.split()[1] for line in sources.splitlines() if line.startswith("bookworm "))
    subprocess.run(
        ["debootstrap", "--variant=minbase", "--include=ca-certificates", "bookworm", root, mirror], check=True
    )
    for name in "etc/apt", "etc/ssl/certs":
        shutil.rmtree(root / name)
        shutil.copytree(Path("/") / name, root / name, ignore_dangling_symlinks=True)
    # Installing PostgreSQL in there must not start it.
    (root / "usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")
    (root / "usr/sbin/policy-rc.d").chmod(0o755)
    yield root
    shutil.rmtree(root)


@pytest.fixture
def root(pristine, tmp_path):
    subprocess.run(["cp", "-a", pristine, tmp_path / "root"], check=True)
    yield tmp_path / "root"
    shutil.rmtree(tmp_path / "root")


def inside(root, script):
    """The mounts are the command's own, and go with it."""
    enter = 'mount --rbind /proc "$0/proc" && mount --rbind /dev "$0/dev" && exec chroot "$0" sh -ec "$1"'
    return ["unshare", "--mount", "sh", "-c", enter, root, "export DEBIAN_FRONTEND=noninteractive LC_ALL=C; " + script]


def answer_of(command, url):
    def ask():
        assert process.poll() is None
        try:
            return fetch(url)
        except OSError:
            return None

    with subprocess.Popen(command) as process:
        try:
            return eventually(ask, "an answer", 1200)
        finally:
            process.terminate()


def test_from_the_packages(root):
    shutil.copytree(BUILD / "packages", root / "packages", ignore=shutil.ignore_patterns("_CPack*"))
    shutil.copytree(ROOT / "examples" / "plugin", root / "plugin")
    install = "apt-get update -qq; apt-get install -y -qq --no-install-recommends"
    subprocess.run(inside(root, f"{install} /packages/howdah_*.deb; howdah plugins"), check=True)
    build = (
        "cmake -S /plugin -B /plugin/build -DCMAKE_INSTALL_PREFIX=/usr; cmake --build /plugin/build --target install"
    )
    subprocess.run(inside(root, f"{install} /packages/howdah-*.deb systemd; {build}"), check=True)
    audit = "systemd-analyze verify --man=no howdah.service; "
    audit += "systemd-analyze security --offline=true --threshold=20 howdah.service"
    subprocess.run(inside(root, audit), check=True)

    with Cluster() as cluster:
        url, port = cluster.create_database("shop", "shop", "shop"), free_port()
        psql(url, (ROOT / "examples" / "shop" / "schema.sql").read_text())
        unit = (root / "usr/lib/systemd/system/howdah.service").read_text()
        serve = next(line for line in unit.splitlines() if line.startswith("ExecStart=")).partition("=")[2]
        script = f"exec setpriv --reuid howdah --regid howdah --clear-groups {serve} {url}"
        script += f" -s server.listen=127.0.0.1:{port} -s plugins.sunset=on"
        assert "TEA-ASSAM" in answer_of(
            inside(root, f"export HOME=/nonexistent; {script}"), f"http://127.0.0.1:{port}/orders/1"
        )
    subprocess.run(inside(root, "apt-get purge -y -qq howdah; test ! -e /etc/howdah"), check=True)


def test_from_a_clone_as_a_user_with_sudo(root):
    subprocess.run(["git", "clone", "--quiet", "--bare", f"file://{ROOT}", root / "howdah.git"], check=True)
    prepare = "apt-get update -qq; apt-get install -y -qq git sudo; useradd -m reader; chown -R reader /howdah.git"
    subprocess.run(inside(root, f"{prepare}; echo 'reader ALL=NOPASSWD: ALL' > /etc/sudoers.d/reader"), check=True)
    port = free_port()
    demo = f"cd; git clone -q file:///howdah.git; exec howdah/scripts/demo --port {port}"
    script = f"HOME=/home/reader exec setpriv --reuid reader --regid reader --clear-groups sh -ec '{demo}'"
    assert "TEA-ASSAM" in answer_of(inside(root, script), f"http://127.0.0.1:{port}/orders/1")
