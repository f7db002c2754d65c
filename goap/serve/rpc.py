"""JSON-RPC 2.0: one line in, and at most one line out."""

import json
import math
from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Any, NoReturn, TypeAlias

from goap.errors import GoapError, did_you_mean
from goap.files.syntax import RepeatedKey, as_object
from goap.files.validation import ValidationError, shown
from goap.text import MEGABYTE

MAX_BYTES = 16 * MEGABYTE
MAX_DEPTH = 64
MAX_BATCH = 10_000

Json: TypeAlias = dict[str, Any]
Method: TypeAlias = Callable[[Json], Json | Callable[[], Json]]
"""Gives its result, or a function for it that a notification leaves uncalled."""

_TOO_DEEP = f"the message is nested more than {MAX_DEPTH} deep"


class Code(IntEnum):
    PARSE_ERROR = -32700
    INVALID_REQUEST = -32600
    METHOD_NOT_FOUND = -32601
    INVALID_PARAMS = -32602
    INTERNAL_ERROR = -32603
    NOT_LOADED = -32001
    BAD_TOKEN = -32002


class RpcError(Exception):
    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code


def answer(line: bytes, methods: Mapping[str, Method]) -> bytes:
    """The reply with its newline, or nothing for a blank line or for notifications."""
    if len(line) <= MAX_BYTES and not line.strip():
        return b""
    try:
        message = parse(line)
        if message == []:
            raise RpcError(Code.INVALID_REQUEST, "the batch is empty")
        if isinstance(message, list) and len(message) > MAX_BATCH:
            raise RpcError(Code.INVALID_REQUEST, f"a batch may hold {MAX_BATCH:,} requests")
    except RpcError as error:
        return refusal(None, error) + b"\n"
    if isinstance(message, list):
        replies = b",".join(filter(None, (_reply(request, methods) for request in message)))
        return replies and b"[" + replies + b"]\n"
    reply = _reply(message, methods)
    return reply and reply + b"\n"


def parse(line: bytes) -> Any:
    if len(line) > MAX_BYTES:
        cause = f"the message is larger than the limit of {MAX_BYTES // MEGABYTE} MB"
        raise RpcError(Code.INVALID_REQUEST, cause)
    try:
        text = line.removeprefix(BOM_UTF8).decode()
        return json.loads(text, object_pairs_hook=as_object, parse_constant=_refuse_constant)
    except UnicodeDecodeError as error:
        raise RpcError(Code.PARSE_ERROR, f"not valid UTF-8, at byte {error.start + 1}") from None
    except json.JSONDecodeError as error:
        cause = f"not valid JSON ({error.msg.removesuffix(' at')}), at character {error.pos + 1}"
        raise RpcError(Code.PARSE_ERROR, cause) from None
    except RecursionError:
        raise RpcError(Code.INVALID_REQUEST, _TOO_DEEP) from None
    except ValueError:  # Python's own limit on the digits of an integer
        raise RpcError(Code.PARSE_ERROR, "a number has too many digits") from None


def encode(**members: object) -> bytes:
    """In ASCII, so that a client may decode any piece of it as it comes."""
    return json.dumps(
        {"jsonrpc": "2.0", **members}, allow_nan=False, separators=(",", ":")
    ).encode()


def refusal(request: object, error: RpcError) -> bytes:
    return encode(id=_id_of(request), error={"code": error.code, "message": str(error)})


def _refuse_constant(name: str) -> NoReturn:
    raise RpcError(Code.PARSE_ERROR, f"not valid JSON, which has no {name}")


def _reply(request: Any, methods: Mapping[str, Method]) -> bytes:
    try:
        _check_request(request)
    except RpcError as error:
        return refusal(request, error)
    try:
        result = _call(request["method"], request.get("params") or {}, methods)
        if "id" not in request:
            return b""
        return encode(id=request["id"], result=result() if callable(result) else result)
    except Exception as error:  # one bad request must not end the game's session
        return refusal(request, _as_rpc_error(error)) if "id" in request else b""


def _call(name: str, params: object, methods: Mapping[str, Method]) -> Json | Callable[[], Json]:
    if name not in methods:
        cause = f"there is no method {shown(name)}{did_you_mean(name, methods)}"
        raise RpcError(Code.METHOD_NOT_FOUND, cause)
    if not isinstance(params, dict):
        raise RpcError(Code.INVALID_PARAMS, "give the parameters by name, in an object")
    return methods[name](params)


def _as_rpc_error(error: Exception) -> RpcError:
    if isinstance(error, RpcError):
        return error
    if isinstance(error, ValidationError):
        return RpcError(Code.INVALID_PARAMS, str(error.in_file(None)))
    if isinstance(error, GoapError):
        return RpcError(Code.INVALID_PARAMS, str(error))
    return RpcError(Code.INTERNAL_ERROR, f"{type(error).__name__}: {error}")


def _id_of(request: object) -> object:
    given = request.get("id") if isinstance(request, dict) else None
    is_valid = type(given) in (str, int) or (type(given) is float and math.isfinite(given))
    return given if is_valid else None


def _check_request(request: object) -> None:
    if not isinstance(request, dict):
        cause = f"a request is an object, not {shown(request)}"
    elif isinstance(request, RepeatedKey):
        cause = f"the key {shown(request.key)} is given twice"
    elif request.get("jsonrpc") != "2.0":
        cause = 'a request must have "jsonrpc": "2.0"'
    elif not isinstance(request.get("method"), str):
        cause = "a request must have a method, as text"
    elif request.get("id") is not _id_of(request):
        cause = "an id must be text, a number or null"
    elif not isinstance(request.get("params"), dict | list | None):
        cause = "params must be an object"
    elif _is_too_deep(request):
        cause = _TOO_DEEP
    else:
        return
    raise RpcError(Code.INVALID_REQUEST, cause)


def _is_too_deep(request: Json) -> bool:
    level: list[Any] = [request]
    for _ in range(MAX_DEPTH):
        level = [
            inner
            for outer in level
            for inner in (outer if type(outer) is list else outer.values())
            if type(inner) is list or type(inner) is dict
        ]
        if not level:
            return False
    return True
