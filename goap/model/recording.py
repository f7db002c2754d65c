"""The answers that a game's functions gave to one search, for a copy of that search to reuse."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

MOST_ANSWERS = 500_000  # a limit on memory, not measured


class _Raised(NamedTuple):
    error: Exception


class Recording:
    """A function may read the live world, which has moved on when a copy runs the search again.

    So a copy gives the recorded answers in order, and only then those of the functions.
    """

    def __init__(self) -> None:
        self._functions: list[object] = []
        self._answers: list[Any] = []
        self._next = 0

    def call(self, function: Callable[[Any, Any], Any], state: object, target: object) -> Any:
        index = self._next
        if index < len(self._answers) and self._functions[index] is function:
            with suppress(Exception):  # it is called only so that a planner sees what it reads
                function(state, target)
            answer = self._answers[index]
        else:
            del self._functions[index:], self._answers[index:]  # if a timeout changed its course
            try:
                answer = function(state, target)
            except Exception as error:  # a planner may go on after it
                answer = _Raised(error)
            if index < MOST_ANSWERS:
                self._functions.append(function)
                self._answers.append(answer)
        self._next = index + 1
        if type(answer) is _Raised:
            raise answer.error
        return answer

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_next": 0}
