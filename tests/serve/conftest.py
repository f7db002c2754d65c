import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from goap.cli import PLANNERS
from goap.serve.rpc import answer
from goap.serve.session import Session

ROOT = Path(__file__).parent.parent.parent


class Client:
    """`exchange` takes a line and gives the line that answers it."""

    def __init__(self, exchange):
        self.exchange = exchange

    def ask(self, method, /, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return json.loads(self.exchange(json.dumps(request).encode()))

    def call(self, method, /, **params):
        reply = self.ask(method, **params)
        assert "error" not in reply, reply
        assert "faults" not in reply["result"], reply
        return reply["result"]

    def refusal(self, method, /, **params):
        error = self.ask(method, **params)["error"]
        return error["code"], error["message"]


@pytest.fixture(scope="session")
def new_client():
    def make():
        methods = Session(PLANNERS).methods
        return Client(lambda line: answer(line, methods))

    return make


@pytest.fixture
def client(new_client):
    return new_client()


@pytest.fixture
def start_server():
    """Starts a real `goap serve`, whose `client` speaks on its standard input and output."""
    with ExitStack() as stack:

        def start(*options, **settings):
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            command = [sys.executable, "-m", "goap", "serve", *options]
            server = stack.enter_context(subprocess.Popen(command, cwd=ROOT, **pipes, **settings))
            stack.callback(server.kill)

            def exchange(line):
                server.stdin.write(line + b"\n")
                server.stdin.flush()
                return server.stdout.readline()

            server.client = Client(exchange)
            return server

        yield start
