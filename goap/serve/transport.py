"""Carrying lines: over a pair of streams, or a loopback socket that one client may use."""

import hmac
import os
import select
import selectors
import socket
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import IO

from goap.errors import InputError
from goap.serve.rpc import MAX_BYTES, Code, Method, RpcError, answer, parse, refusal

LOOPBACK = "127.0.0.1"
MAX_HELLO = 4096
"""Bytes that are read from a connection which has not yet given the token."""
_MOST_WAITING = 16  # such connections; one more closes the oldest
_PIECE = 65_536


def serve_streams(source: IO[bytes], sink: IO[bytes], methods: Mapping[str, Method]) -> None:
    """Answer each line, until the client closes either stream."""
    with suppress(ConnectionError):
        for line in _lines(source):
            sink.write(answer(line, methods))
            sink.flush()


def exit_when_unread(sink: IO[bytes]) -> None:
    """So that a game which crashes during a long search leaves no process behind.

    Windows cannot poll a pipe, so there the search first runs to the end of its budget.
    """

    def watch() -> None:
        if sys.platform != "win32":
            with suppress(OSError):  # it is no real file
                poller = select.poll()
                poller.register(sink, 0)  # a hang-up is reported without being asked for
                if poller.poll()[0][1] & (select.POLLERR | select.POLLHUP):
                    os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def _lines(source: IO[bytes]) -> Iterator[bytes]:
    """One that is too long is given at once, cut just past the limit, and its rest is skipped."""
    while line := source.readline(MAX_BYTES + 1):
        yield line.removesuffix(b"\n")
        if len(line) > MAX_BYTES:
            while line and not line.endswith(b"\n"):
                line = source.readline(_PIECE)


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from None


def serve_socket(
    listener: socket.socket, token: bytes, wait: float, methods: Mapping[str, Method]
) -> None:
    """Serve the first connection that gives the token within `wait` seconds, and no other."""
    with listener:
        client, hello = _admit(listener, token, wait)
    with suppress(ConnectionError), client, client.makefile("rb") as source:
        client.setblocking(True)
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with client.makefile("wb") as sink:
            sink.write(answer(hello, methods))
            sink.flush()
            serve_streams(source, sink, methods)


def _admit(listener: socket.socket, token: bytes, wait: float) -> tuple[socket.socket, bytes]:
    """All are heard at once, so that a silent connection cannot keep the client out."""
    deadline = time.monotonic() + wait
    waiting: dict[socket.socket, bytes] = {}
    listener.setblocking(False)
    with selectors.DefaultSelector() as selector:

        def close(connection: socket.socket) -> None:
            selector.unregister(connection)
            del waiting[connection]
            connection.close()

        selector.register(listener, selectors.EVENT_READ, listener)
        try:
            while (left := deadline - time.monotonic()) > 0:
                for ready in [key.data for key, _ in selector.select(left)]:
                    if ready is listener:
                        with suppress(ConnectionError, BlockingIOError):  # it has left already
                            connection, _ = listener.accept()
                            connection.setblocking(False)
                            selector.register(connection, selectors.EVENT_READ, connection)
                            waiting[connection] = b""
                        continue
                    piece = _up_to_newline(ready)
                    waiting[ready] = line = waiting[ready] + piece
                    if piece and not piece.endswith(b"\n") and len(line) < MAX_HELLO:
                        continue
                    if _check_hello(ready, line, token):
                        return ready, waiting.pop(ready)
                    close(ready)
                if len(waiting) > _MOST_WAITING:
                    close(next(iter(waiting)))
        finally:
            for connection in list(waiting):
                close(connection)
    raise InputError(f"no client gave the token within {wait:g} s")


def _up_to_newline(connection: socket.socket) -> bytes:
    """What follows the first line is left in the socket. Nothing means that it has closed."""
    try:
        ahead = connection.recv(MAX_HELLO, socket.MSG_PEEK)
        return connection.recv(ahead.find(b"\n") + 1 or len(ahead))
    except OSError:
        return b""


def _check_hello(connection: socket.socket, line: bytes, token: bytes) -> bool:
    """Whether the line is a `hello` with the token. If not, the connection is told."""
    request = None
    with suppress(RpcError):
        request = parse(line)
    match request:
        case {"method": "hello", "params": {"token": str(given)}}:
            if hmac.compare_digest(given.encode(errors="surrogatepass"), token):
                return True
    error = RpcError(Code.BAD_TOKEN, "the first message must be hello, with the right token")
    with suppress(OSError):
        connection.send(refusal(request, error) + b"\n")
        connection.recv(_PIECE)  # closing with input unread would reset it, and lose the reply
    return False
