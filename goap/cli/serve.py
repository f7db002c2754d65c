"""`goap serve`: the runtime for a game in another language."""

import os
import sys
from contextlib import redirect_stdout

import click

from goap.cli.command import Command
from goap.cli.numbers import FiniteFloat, WholeNumber
from goap.cli.planners import PLANNERS
from goap.errors import InputError

TOKEN_VARIABLE = "GOAP_TOKEN"
_TOKEN_LENGTHS = range(8, 257)


@click.command(cls=Command)
@click.option(
    "--port",
    type=WholeNumber(0, 65_535),
    metavar="N",
    help=f"Listen on 127.0.0.1, for a client with the token in {TOKEN_VARIABLE}. 0 is any port.",
)
@click.option(
    "--wait",
    type=FiniteFloat(0, 86_400, min_open=True),
    default=60,
    show_default=True,
    metavar="S",
    help="With --port, give up if no client has come in S seconds.",
)
def serve(port: int | None, wait: float) -> None:
    """Run agents for a game engine, by JSON-RPC 2.0 on standard input and output."""
    from goap.serve.rpc import encode  # slow to import, and no other command needs them
    from goap.serve.session import Session
    from goap.serve.transport import exit_when_unread, listen, serve_socket, serve_streams

    if sys.stdout is None or (port is None and sys.stdin is None):
        raise InputError("standard input or output is closed")
    methods, output = Session(PLANNERS).methods, sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # so that nothing but the protocol is ever written there
        if port is None:
            exit_when_unread(output)
            serve_streams(sys.stdin.buffer, output, methods)
            return
        token, listener = _token(), listen(port)
        output.write(encode(method="listening", params={"port": listener.getsockname()[1]}) + b"\n")
        output.flush()
        serve_socket(listener, token, wait, methods)


def _token() -> bytes:
    """From the environment, as any user of the machine can read a command line."""
    token = os.environ.get(TOKEN_VARIABLE, "")
    if len(token) not in _TOKEN_LENGTHS:
        lengths = f"{_TOKEN_LENGTHS[0]} to {_TOKEN_LENGTHS[-1]} characters"
        raise InputError(f"--port needs a token of {lengths} in the variable {TOKEN_VARIABLE}")
    return token.encode(errors="surrogatepass")
