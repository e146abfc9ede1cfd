"""`companion teacher-card`: says whether a kiosk has a teacher's card, or forgets one that is lost."""

from argparse import ArgumentParser, Namespace

from companion.cli.options import add_settings, settings_of
from companion.contract.classroom import Classroom, TeacherCard
from companion.store.archive import Archive
from companion.store.database import open_store


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--forget", action="store_true", help="forget it, with the daemon stopped")
    add_settings(parser, "store")


def main(args: Namespace) -> int:
    path = settings_of(args).store
    classroom = Archive(path).classroom()
    if classroom.card.uid is None:
        print(f"There is no teacher's card. {_next_step(classroom)}")
    elif args.forget:
        with open_store(path) as store:
            store.commit([TeacherCard()])
        print(f"The teacher's card is forgotten. {_next_step(classroom)}")
    else:
        print("There is a teacher's card. To replace it, stop the daemon and add --forget.")
    return 0


def _next_step(classroom: Classroom) -> str:
    if classroom.pin.hashed:
        return "Between games, the kiosk asks for the PIN and then for a new one."
    if classroom.latest:
        return "The kiosk has results, so it takes a new one only with a PIN. Set one with `companion pin`."
    return "The kiosk asks for one when it next starts between games."
