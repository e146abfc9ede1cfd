"""A command imports only what it needs."""

import subprocess
import sys

import pytest

HEAVY = {"uvicorn", "starlette", "reportlab", "serial", "companion.sim.soak", "companion.sim.bench"}


@pytest.mark.parametrize("command", ["games", "enrol", "pack", "settings", "print", "run"])
def test_a_command_loads_no_other_and_nothing_heavy(command):
    code = f"import sys, companion.cli as cli; cli.build_parser([{command!r}]); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert modules & {*HEAVY, "companion.cli.demo"} == set()
