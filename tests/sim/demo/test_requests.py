from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.sim.demo.serving import serving

MOVES = "/table/rare-species/moves"


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("demo")) as url:

        def request(path, body=None, **headers):
            with closing(HTTPConnection(url.removeprefix("http://"), timeout=20)) as connection:
                connection.request("GET" if body is None else "POST", path, body, headers)
                reply = connection.getresponse()
                return reply.status, reply.read().decode()

        yield request


def test_a_move_is_taken(ask):
    assert ask(MOVES, '{"do": "press", "button": "back"}') == (204, "")


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("{", 400, "not a JSON object"),
        ("[]", 400, "not a JSON object"),
        (b"\xff\xfe\xfd", 400, "not a JSON object"),
        ("[" * 4000, 400, "not a JSON object"),
        ("{}", 400, "'do' must be one of"),
        ('{"do": "click", "at": "female-3"}', 400, "'at' must be one of"),
        ('{"do": "click", "at": ["pad"]}', 400, "'at' must be one of"),
        ('{"do": "seat", "seat": true, "by": "person"}', 400, "'seat' must be one of: 1, 2."),
        ('{"do": "new", "players": 9}', 400, "2, 3, 4"),
        (" " * 5000, 413, "over 4096 bytes"),
        ([b" " * 3000] * 2, 413, "over 4096 bytes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_move_gets_its_cause(ask, body, status, cause):
    got, text = ask(MOVES, iter(body) if isinstance(body, list) else body)
    assert (got, cause in text) == (status, True), text


@pytest.mark.parametrize("host", ["example.test", "127.0.0.1.example.test", "example.test@127.0.0.1", "[", ""])
def test_another_host_is_refused(ask, host):
    assert ask("/", Host=host)[0] == 403


@pytest.mark.parametrize("origin", ["http://example.test", "null", "http://127.0.0.1:1"])
def test_another_origin_is_refused(ask, origin):
    assert ask(MOVES, '{"do": "press", "button": "ok"}', Origin=origin)[0] == 403


@pytest.mark.parametrize("path", ["/table/chess", "/art/0000.svg", "/art/..%2fLICENSE.svg", "/demo/../app.py"])
def test_what_is_not_there_is_not_served(ask, path):
    assert ask(path)[0] == 404
