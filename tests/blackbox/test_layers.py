"""The folders are those of docs/architecture.md, and each includes only what stands above it there."""

import re

import pytest

from server import ROOT


@pytest.mark.parametrize("tree", ["host/src", "plugins/mcp"])
def test_dependencies_point_one_way(tree):
    section = (ROOT / "docs" / "architecture.md").read_text().split(f"| In `{tree}` |")[1].split("\n\n")[0]
    layers = re.findall(r"^\| `(\w+)` \|", section, re.M)
    assert sorted(layers) == sorted(path.name for path in (ROOT / tree).iterdir() if path.is_dir())
    against_the_order = [
        f"{path.name} includes {used}"
        for place, layer in enumerate(layers)
        for path in (ROOT / tree / layer).iterdir()
        for used in re.findall(r'#include "(\w+)/', path.read_text())
        if used not in layers[: place + 1]
    ]
    assert against_the_order == []
