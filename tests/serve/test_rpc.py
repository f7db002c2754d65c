"""JSON-RPC 2.0 itself, and lines that are not that."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goap.serve.rpc import MAX_BATCH, MAX_BYTES, answer
from goap.serve.transport import serve_streams

METHODS = {"echo": lambda params: params, "break": lambda params: 1 / 0}


def request(members=b'"id": 7'):
    return b'{"jsonrpc": "2.0", "method": "echo", ' + members + b"}"


def outcome(reply):
    return reply["id"], reply["error"]["code"] if "error" in reply else reply["result"]


def outcomes(data):
    sink = io.BytesIO()
    serve_streams(io.BytesIO(data), sink, METHODS)
    return [outcome(json.loads(line)) for line in sink.getvalue().splitlines()]


BAD_LINES = {
    "cut short": (request()[:-9], None, -32700),
    "two on a line": (request() * 2, None, -32700),
    "not UTF-8": (request(b'"id": "\xe9"'), None, -32700),
    "UTF-16": (request().decode().encode("utf-16"), None, -32700),
    "NaN": (request(b'"id": NaN'), None, -32700),
    "endless digits": (request(b'"id": ' + b"9" * 5000), None, -32700),
    "no object": (b"3", None, -32600),
    "empty batch": (b"[]", None, -32600),
    "huge batch": (b"[" + b"1," * MAX_BATCH + b"1]", None, -32600),
    "no version": (b'{"id": 7, "method": "echo"}', 7, -32600),
    "no method": (b'{"jsonrpc": "2.0", "method": 1}', None, -32600),
    "id of a bool": (request(b'"id": true'), None, -32600),
    "id of a list": (request(b'"id": []'), None, -32600),
    "infinite id": (request(b'"id": 1e999'), None, -32600),
    "repeated key": (request(b'"id": 7, "method": "echo"'), 7, -32600),
    "params of text": (request(b'"id": 7, "params": "x"'), 7, -32600),
    "deep": (request(b'"id": 7, "params": ' + b"[" * 70 + b"]" * 70), 7, -32600),
    "very deep": (b"[" * 200_000, None, -32600),
    "unknown method": (b'{"jsonrpc": "2.0", "id": 7, "method": "__init__"}', 7, -32601),
    "params by place": (request(b'"id": 7, "params": [1]'), 7, -32602),
    "own fault": (b'{"jsonrpc": "2.0", "id": 7, "method": "break"}', 7, -32603),
}


@pytest.mark.parametrize("case", BAD_LINES)
def test_a_bad_line_gets_its_error_and_the_next_is_answered(case):
    line, *expected = BAD_LINES[case]
    assert outcomes(line + b"\n" + request() + b"\n") == [tuple(expected), (7, {})]


@pytest.mark.parametrize(("extra", "first"), [(0, (7, {})), (1, (None, -32600)), (10**6, None)])
def test_the_limit_of_size(extra, first):
    line = request().rjust(MAX_BYTES + extra)
    assert outcomes(line + b"\n" + request()) == [first or (None, -32600), (7, {})]


def test_a_message_cut_off_by_the_end_of_input():
    assert outcomes(request() + b"\n" + request()[:20]) == [(7, {}), (None, -32700)]


def test_marks_line_ends_and_blank_lines_are_no_fault():
    assert outcomes(b"\xef\xbb\xbf" + request() + b"\r\n\r\n\n" + request()) == [(7, {})] * 2


@pytest.mark.parametrize("name", [0, 3.0, -1, "", "\u00e9\u2028\ud800", None, 2**70])
def test_an_id_comes_back_as_it_was_and_in_ascii(name):
    reply = answer(request(b'"id": ' + json.dumps(name).encode()), METHODS)
    assert repr(json.loads(reply.decode("ascii"))["id"]) == repr(name)


@pytest.mark.parametrize("method", ["echo", "break", "unknown"])
def test_a_notification_gets_no_reply(method):
    line = json.dumps({"jsonrpc": "2.0", "method": method}).encode()
    assert answer(line, METHODS) == answer(b"[" + line + b"]", METHODS) == b""


def test_a_batch_is_answered_in_order_on_one_line():
    batch = [request(b'"id": 1, "params": {"a": 2}'), request(b'"params": {}'), b"5", request()]
    replies = json.loads(answer(b"[" + b",".join(batch) + b"]", METHODS))
    assert list(map(outcome, replies)) == [(1, {"a": 2}), (None, -32600), (7, {})]


@given(st.integers(0, 60), st.integers(0, 3), st.binary(max_size=4))
def test_damage_never_spoils_the_next_message(at, cut, noise):
    line = request(b'"id": 1, "params": {"a": [1.5]}')
    assert outcomes(line[:at] + noise + line[at + cut :] + b"\n" + request())[-1] == (7, {})
