"""A real `goap serve`, on its pipes and on its socket."""

import json
import os
import re
import socket
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from goap.cli.main import main

PAGE = Path(__file__).parent.parent.parent / "docs" / "engines.md"
TOKEN = "a-token-for-tests"


def message(method, **params):
    return (
        json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n"
    )


def test_the_session_in_the_manual(start_server):
    page = PAGE.read_text("utf-8")
    sent, shown = (re.findall(f"(?m)^{arrow} (.*)", page) for arrow in ("-->", "<--"))
    server = start_server()
    output, errors = server.communicate("\n".join(sent).encode(), timeout=60)
    assert len(shown) >= 3
    assert list(map(json.loads, output.splitlines())) == list(map(json.loads, shown))
    assert (server.returncode, errors) == (0, b"")


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot poll a pipe")
def test_it_ends_with_its_client_even_in_an_endless_search(start_server):
    server = start_server()
    assert server.client.call("hello")["protocol"] == 1
    endless = "goal.n = -1\nactions.count.effects.n.add = 1"
    server.stdin.write(message("plan", problem=endless, planner="exhaustive", max_nodes=10**9))
    server.stdin.close()
    with pytest.raises(subprocess.TimeoutExpired):  # the end of input alone does not stop it
        server.wait(0.3)
    server.stdout.close()
    assert (server.wait(20), server.stderr.read()) == (0, b"")


def test_only_a_client_with_the_token_is_served(start_server):
    server = start_server("--port", "0", env={**os.environ, "GOAP_TOKEN": TOKEN})
    address = "127.0.0.1", json.loads(server.stdout.readline())["params"]["port"]
    strangers = [
        message("hello"),
        message("hello", token=TOKEN[:-1]),
        message("hello", token="\u00e9\ud800"),
        message("hello", token=[TOKEN]),
        message("inspect", token=TOKEN),
        b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
        b"x" * 5000,
    ]
    with socket.create_connection(address, 30) as silent:
        for line in strangers:
            with socket.create_connection(address, 30) as other, other.makefile("rb") as replies:
                other.sendall(line)
                assert json.loads(replies.read())["error"]["code"] == -32002
        with socket.create_connection(address, 30) as client, client.makefile("rb") as replies:
            lines = message("hello", token=TOKEN) + message("load", domain="goal.a = true")
            client.sendall(lines[:30])
            client.sendall(lines[30:])
            assert json.loads(replies.readline())["result"]["protocol"] == 1
            assert json.loads(replies.readline())["result"]["goals"] == ["goal"]
            assert silent.recv(1) == b""
    assert server.wait(60) == 0
    assert server.communicate() == (b"", b"")


@pytest.mark.parametrize(
    ("token", "cause"),
    [(None, "GOAP_TOKEN"), ("short", "GOAP_TOKEN"), (TOKEN, "no client gave the token")],
)
def test_a_socket_needs_a_token_and_a_client(token, cause):
    options = ["serve", "--port", "0", "--wait", "0.01"]
    result = CliRunner().invoke(main, options, env={"GOAP_TOKEN": token})
    assert result.exit_code == 2
    assert cause in result.stderr


def test_a_port_that_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        options = ["serve", "--port", str(taken.getsockname()[1])]
        result = CliRunner().invoke(main, options, env={"GOAP_TOKEN": TOKEN})
    assert (result.exit_code, result.stdout) == (2, "")
    assert "cannot listen on port" in result.stderr
