"""Runs the programs of tests/clients, which use the official TypeScript SDK."""

import json
import subprocess

from server import ROOT


def client_command(name, *arguments):
    # Node 18, which Debian 12 has, hides Web Crypto without this flag.
    return [
        "node",
        "--experimental-global-webcrypto",
        str(ROOT / "tests" / "clients" / "dist" / f"{name}.js"),
        *arguments,
    ]


def run_client(name, *arguments):
    done = subprocess.run(client_command(name, *arguments), text=True, capture_output=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
