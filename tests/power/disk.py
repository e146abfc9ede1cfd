"""Replays the shim's log onto a disk that keeps only what was synced, and some of the rest."""

from dataclasses import dataclass

SECTOR = 512
FOLDER = "."


@dataclass(frozen=True)
class Call:
    kind: str
    name: str
    number: int
    data: bytes


def read_log(path):
    with path.open("rb") as log:
        while line := log.readline():
            kind, name, number, length = line.decode().split()
            call = Call(kind, name, int(number), log.read(int(length)))
            if not name.endswith("-shm"):  # shared memory, which SQLite rebuilds from the log
                yield call


class File:
    def __init__(self):
        self.synced, self.pending = bytearray(), []

    def sync(self):
        for call in self.pending:
            apply(self.synced, call)
        self.pending = []

    def after_cut(self, chance):
        """Return its content after a cut. Each unsynced call is lost, done or torn, independently of the others."""
        content = bytearray(self.synced)
        lost = chance.choice([0, 0.1, 0.5, 1])
        for call in self.pending:
            if chance.random() >= lost:
                apply(content, call)
            elif call.kind == "write" and chance.random() < 0.5:
                for sector in sectors(call):
                    if chance.random() < 0.5:
                        apply(content, sector)
        return content


def sectors(call):
    start, end = call.number, call.number + len(call.data)
    for edge in range(start - start % SECTOR, end, SECTOR):
        first = max(edge, start)
        yield Call("write", call.name, first, call.data[first - start : edge + SECTOR - start])


def apply(content, call):
    content.extend(bytes(max(0, call.number - len(content))))
    if call.kind == "write":
        content[call.number : call.number + len(call.data)] = call.data
    else:
        del content[call.number :]


class Disk:
    def __init__(self):
        self._listings = [{}]  # the folder as it was last synced, then after each change to it

    def take(self, call):
        files = self._listings[-1]
        others = {name: file for name, file in files.items() if name != call.name}
        if call.name == FOLDER:
            self._listings = [files]
        elif call.kind == "unlink":
            self._listings.append(others)
        elif call.kind == "rename":
            self._listings.append(others | {call.data.decode(): files[call.name]})
        elif call.name not in files:
            self._listings.append(files | {call.name: File()})
            self.take(call)
        elif call.kind == "sync":
            files[call.name].sync()
        else:
            files[call.name].pending.append(call)

    def after_cut(self, chance):
        return {name: file.after_cut(chance) for name, file in chance.choice(self._listings).items()}
