"""What phones can take from the referee's machine."""

import asyncio
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection
from threading import Event, Thread

import pytest
from starlette.responses import StreamingResponse

from companion.contract.inputs import Attention, PageRequest, Pressed
from companion.contract.names import Button
from companion.daemon import PHONES_SHARE, QUEUE_LENGTH, Daemon
from companion.web import connections
from companion.web.server import listen, server_for
from tests.web.seats import Phone, room_in

HEAD = b"GET /live HTTP/1.1\r\nHost: localhost\r\n"
POST = b"POST /seat/A/ticks HTTP/1.1\r\nHost: localhost\r\n"


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with room_in(tmp_path_factory.mktemp("room")) as room:
        yield room


@pytest.fixture
def call(room):
    """Opens a connection, from one of loopback's many addresses."""
    with ExitStack() as stack:
        yield lambda caller="127.0.0.1": stack.enter_context(
            socket.create_connection(("127.0.0.1", room.port), 20, (caller, 0))
        )


def until_hung_up(line):
    heard = b""
    with suppress(ConnectionResetError):
        while more := line.recv(65536):
            heard += more
    return heard


def test_an_oversized_head_or_body_is_refused_in_words(room):
    phone = Phone(room.url)
    for reply in (phone.get("/live", Filler="x" * 17_000), phone.get("/live?" + "x" * 17_000)):
        assert (reply.status, "over 16384 bytes" in reply.text) == (431, True)
    for path, body in (("/", "x" * 5000), ("/seat/A/ticks", "x" * 5000), ("/seat/A/ticks", [b" " * 3000] * 2)):
        reply = phone.get(path, "POST", body)
        assert (reply.status, "over 4096 bytes" in reply.text) == (413, True)


@pytest.mark.parametrize("start", [HEAD + b"Filler: ", POST + b"Content-Length: 999999999\r\n\r\n"])
def test_a_sender_that_will_not_stop_is_cut_off(call, start):
    with pytest.raises(ConnectionError):
        call().sendall(start + b"x" * 30_000_000)


@pytest.mark.slow
@pytest.mark.parametrize("start", [b"", HEAD, POST + b"Content-Length: 9\r\n\r\n{", HEAD + b"\r\nGET /"])
def test_a_request_that_never_ends_is_hung_up_on(call, monkeypatch, start):
    monkeypatch.setattr(connections, "TIMEOUT_S", 0.1)
    line = call()
    line.sendall(start)
    assert until_hung_up(line).count(b"HTTP/1.1 ") <= 1


@contextmanager
def streaming(chunks):
    """Asks for an answer made of these. Gives the connection, and an event that is set when the answer ends."""

    async def app(scope, receive, send):
        await StreamingResponse(chunks)(scope, receive, send)
        ended.set()

    server, ended = server_for(app), Event()
    with listen(0) as listener, socket.create_connection(listener.getsockname(), 20) as line:
        line.sendall(HEAD + b"Connection: close\r\n\r\n")
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield line, ended
        finally:
            server.should_exit = True
            thread.join()


@pytest.mark.slow
def test_a_long_answer_goes_on_only_while_it_is_read(monkeypatch):
    async def chunks(sizes):
        for size in sizes:
            await asyncio.sleep(0.1)
            yield b"x" * size

    monkeypatch.setattr(connections, "TIMEOUT_S", 0.15)
    with streaming(chunks([1] * 4)) as (line, _):
        assert until_hung_up(line).endswith(b"x\r\n0\r\n\r\n")
    with streaming(chunks([10_000_000] * 9)) as (_, ended):
        assert ended.wait(20)


@pytest.mark.slow
def test_a_download_on_slow_wifi_is_not_cut_while_it_is_being_read(monkeypatch):
    monkeypatch.setattr(connections, "TIMEOUT_S", 0.5)
    with streaming(iter([b"x" * 100_000] * 300)) as (line, _):
        size = 0
        while part := line.recv(100_000):
            size += len(part)
            time.sleep(len(part) / 20e6)
    assert size > 30_000_000


def test_a_phone_that_takes_every_connection_loses_its_own_and_locks_nobody_out(room, call, monkeypatch):
    monkeypatch.setattr(connections, "MAX_CONNECTIONS", 10)
    monkeypatch.setattr(connections, "TIMEOUT_S", 60)
    patient = call("127.0.0.2")
    greedy = [call("127.0.0.3") for _ in range(30)]
    assert [until_hung_up(line) for line in greedy[:21]] == [b""] * 21
    patient.sendall(HEAD + b"Connection: close\r\n\r\n")
    assert until_hung_up(patient).startswith(b"HTTP/1.1 200")
    assert Phone(room.url).get("/live").status == 200


@pytest.mark.slow
def test_thirty_record_pages_with_six_connections_each_are_all_served(room):
    def ask(page):
        page.request("GET", "/live")
        with page.getresponse() as reply:
            return reply.status, bool(reply.read())

    pages = [HTTPConnection("127.0.0.1", room.port, timeout=20) for _ in range(30 * 6)]
    with ExitStack() as stack, ThreadPoolExecutor(30) as pool:
        for page in pages:
            stack.callback(page.close)
        for _ in range(2):
            assert set(pool.map(ask, pages)) == {(200, True)}


def test_phones_cannot_fill_the_daemons_queue():
    class Listener:
        next_deadline_ms = look_for_export = staticmethod(lambda *_: None)
        attention = Attention

        def handle(self, event, now_ms):
            heard.append(event)
            if isinstance(event, Pressed):
                daemon.stop()

    daemon, heard, phoned = Daemon(), [], PageRequest("token", "key")
    for _ in range(QUEUE_LENGTH - 1):
        daemon.offer(phoned)
    daemon.post(Pressed(Button.OK))
    daemon.run(Listener())
    assert heard == [*[phoned] * PHONES_SHARE, Pressed(Button.OK)]
