"""scripts/demo prints what works when it is pasted, and leaves nothing behind."""

import itertools
import json
import os
import signal
import subprocess
import tempfile
from pathlib import Path

from clients import run_client
from cluster import free_port
from harness import MODERN
from server import ROOT


def test_the_demo_works_as_printed_and_cleans_up():
    with tempfile.TemporaryDirectory() as scratch:
        os.chmod(scratch, 0o755)
        demo = subprocess.Popen(
            [ROOT / "scripts" / "demo", "--port", str(free_port())],
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"TMPDIR": scratch, "no_proxy": "*"},
            start_new_session=True,
        )
        try:
            printed = "".join(itertools.takewhile(lambda line: "Ctrl-C" not in line, demo.stdout))
            postmaster = int(next(Path(scratch).glob("*/data/postmaster.pid")).read_text().split()[0])
            answers = [
                json.loads(subprocess.check_output(line + " --silent --fail --noproxy '*'", shell=True))
                for line in printed.splitlines()
                if line.startswith("  curl")
            ]
            assert (answers[0][0]["sku"], answers[1]["status"], answers[2]["orderId"]) == ("TEA-ASSAM", "shipped", 3)

            url = json.loads(printed[printed.index("\n{") : printed.rindex("}") + 1])["mcpServers"]["shop"]["url"]
            seen = run_client("tools", url.removesuffix("/mcp"), MODERN, "low_stock", "{}")
            assert seen["tools"] == ["find_order", "find_products", "low_stock", "place_order"]
            assert seen["result"]["structuredContent"]["items"][0]["sku"] == "CUP-CLAY"
        finally:
            os.killpg(demo.pid, signal.SIGINT)
            assert demo.wait(30) == 0
        assert os.listdir(scratch) == []
        stat = Path(f"/proc/{postmaster}/stat")
        assert not stat.exists() or stat.read_text().split()[2] == "Z"
