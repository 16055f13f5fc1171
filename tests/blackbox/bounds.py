"""The times and sizes that docs/reliability.md promises, as assertions."""

import contextlib
import os
import time

from server import memory_mib

# A sanitizer multiplies both time and memory, so scripts/sanitize widens the bounds for it.
SLACK = float(os.environ.get("HOWDAH_SLACK", 1))
# The ledger and the soak run at their full length.
LONG = "HOWDAH_LONG" in os.environ


@contextlib.contextmanager
def within(seconds):
    started = time.monotonic()
    yield
    assert time.monotonic() - started < seconds * SLACK


def assert_peak_below(server, mib):
    assert memory_mib(server.process.pid) < mib * SLACK
