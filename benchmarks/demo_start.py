"""How soon the demo is ready, when installed from a wheel and from a git URL and run outside the checkout.

Run `python -m benchmarks.demo_start`. It makes a new environment for each, so it needs the package index.
"""

import os
import re
import subprocess
import sys
import time
import venv
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parent.parent
STARTS = 7


def ready_s(command: Path, home: Path) -> float:
    """Return the time from launch, with no saved table, until a dealt table has been received."""
    home.mkdir()
    env = {**os.environ, "HOME": str(home), "XDG_DATA_HOME": str(home), "PYTHONPATH": ""}
    start_s = time.perf_counter()
    with subprocess.Popen(
        [command, "demo", "--port", "0"], cwd=home, env=env, stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            address = re.search(r"http://\S+", demo.stdout.readline())[0]
            with build_opener(ProxyHandler({})).open(f"{address}table/rare-species/events", timeout=30) as events:
                next(line for line in events if b'"pieces"' in line)
            return time.perf_counter() - start_s
        finally:
            demo.terminate()


def measure(name: str, source: str, folder: Path) -> None:
    venv.create(folder, with_pip=True)
    subprocess.run([folder / "bin/python", "-m", "pip", "install", "-q", source], check=True, capture_output=True)
    times_s = [ready_s(folder / "bin/companion", folder / f"home-{n}") for n in range(STARTS)]
    print(f"{name}: first {times_s[0]:.2f} s, median {median(times_s):.2f} s, slowest {max(times_s):.2f} s")


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", folder, ROOT], check=True, capture_output=True)
        measure("wheel", str(next(folder.glob("*.whl"))), folder / "from-wheel")
        measure("git URL", f"git+{ROOT.as_uri()}", folder / "from-git")


if __name__ == "__main__":
    main()
