"""A pupil and a teacher with their pages open, on the server that the week itself starts."""

import json
from http.client import HTTPConnection, HTTPResponse
from urllib.parse import urlsplit

from companion.contract.errors import CompanionError

PIN = "402816"
PUBLIC = ("/", "/live", "/timeline", "/teacher/")
TEACHERS = tuple(f"/teacher/do/{name}" for name in ("state", "results", "csv"))
TIMEOUT_S = 60


class Visitor:
    def __init__(self, url: str) -> None:
        self.served = 0
        self._address = urlsplit(url).netloc
        self._cookies = ""

    def look(self) -> None:
        for path in PUBLIC:
            self._ask(path, (200, 403))  # the timeline is closed during a game
        if self._ask(TEACHERS[0], (200, 401)).status == 401:
            cookies = self._ask("/teacher/do/unlock", body=json.dumps({"pin": PIN})).headers.get_all("set-cookie", [])
            self._cookies = "; ".join(cookie.partition(";")[0] for cookie in cookies)
        for path in TEACHERS[1:]:
            self._ask(path)

    def _ask(self, path: str, statuses: tuple[int, ...] = (200,), body: str | None = None) -> HTTPResponse:
        connection = HTTPConnection(self._address, timeout=TIMEOUT_S)
        try:
            connection.request("POST" if body else "GET", path, body, {"cookie": self._cookies, "x-teacher": "1"})
            response = connection.getresponse()
            while response.read(2**16):  # in parts, since this process's memory is being measured
                pass
        finally:
            connection.close()
        if response.status not in statuses:
            raise CompanionError(f"The page {path} failed with status {response.status}. Report this as a bug.")
        self.served += response.status == 200
        return response
