"""`companion demo`: a virtual table in the browser."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing, suppress
from itertools import count
from pathlib import Path
from random import SystemRandom

from platformdirs import user_data_path

from companion.catalog import shipped_boxes
from companion.sim.demo.app import Demo
from companion.sim.demo.scenarios import scenarios_for
from companion.store.database import locked
from companion.store.errors import StoreInUseError
from companion.web.server import listen, server_for

PORT = 8412


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=PORT, metavar="N", help="0 takes any free one (%(default)s)")


def main(args: Namespace) -> int:
    with ExitStack() as stack:
        listener = stack.enter_context(listen(args.port))
        demo = stack.enter_context(closing(Demo(scenarios_for(shipped_boxes()), _free_folder(stack), SystemRandom())))
        server = server_for(demo.app())
        demo.is_stopping = lambda: server.should_exit
        print("The virtual table is at http://{}:{}/ (Ctrl-C stops it)".format(*listener.getsockname()), flush=True)
        with suppress(KeyboardInterrupt):
            server.run([listener])
    return 0


def _free_folder(stack: ExitStack) -> Path:
    """Lock and return a folder for the demo's files, apart from a real table's store and any other demo's."""
    for number in count(1):
        folder = user_data_path("companion") / "demo" / str(number)
        with suppress(StoreInUseError):
            stack.enter_context(locked(folder / "demo"))
            break
    return folder
