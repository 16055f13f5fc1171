"""Serves examples/shop from a throwaway PostgreSQL, until Ctrl-C."""

import argparse
import json
import secrets
import signal
import socket
import sys

from cluster import Cluster, free_port, psql
from server import ROOT, Server

EXAMPLE = ROOT / "examples" / "shop"


def usual_port() -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", 8080))
        except OSError:
            return free_port()
    return 8080


def instructions(url: str, database: str) -> str:
    client = json.dumps({"mcpServers": {"shop": {"type": "http", "url": f"{url}/mcp"}}}, indent=2)
    return f"""
Howdah is serving examples/shop at {url}

Call it over REST:

  curl '{url}/api/find-products?search=tea'
  curl {url}/orders/1
  curl {url}/api/place-order --json '{{"sku": "TEA-ASSAM", "quantity": 2}}'

Browse it, and try each endpoint and tool, at {url}/docs

Give an agent the same routines, with this MCP client configuration:

{client}

Comments take effect as you commit them:

  psql {database}

Ctrl-C stops both servers and removes the database."""


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
    parser.add_argument("--port", type=int, help="default: 8080, or any free one if that is taken")
    port = parser.parse_args().port
    stop_signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

    def stop(*_: object) -> None:
        # A second Ctrl-C must not cut the clean-up short.
        for number in stop_signals:
            signal.signal(number, signal.SIG_IGN)
        sys.exit(0)

    for number in stop_signals:
        signal.signal(number, stop)

    with Cluster() as cluster:
        database = cluster.create_database("shop", "shop", secrets.token_hex(8))
        psql(database, (EXAMPLE / "schema.sql").read_text())
        listen = f"127.0.0.1:{usual_port() if port is None else port}"
        with Server({"server.listen": listen}, EXAMPLE / "howdah.ini", {"SHOP_DATABASE": database}) as server:
            print(instructions(server.wait_until_ready().url, database), flush=True)
            server.process.wait()
            print(server.log(), file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
