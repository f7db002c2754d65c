"""Loading `--plugin` files, and tracing an error back to the plugin's own line."""

import ast
import os
import re
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from inspect import isasyncgenfunction, iscoroutinefunction, isgeneratorfunction, signature
from pathlib import Path
from types import ModuleType

import click

from goap.agents import Simulation, Task
from goap.cli.terminal import prints_to_stderr
from goap.errors import CallbackError, GoapError, InputError, ModelError, did_you_mean
from goap.text import MEGABYTE, read_text

# How a command ends for reasons of its own, such as a replay that departs or a refused option.
_COMMAND_ENDINGS = (
    GoapError,
    OSError,
    MemoryError,
    SystemExit,
    click.ClickException,
    click.Abort,
    click.exceptions.Exit,
)


class Plugin:
    """A Python file that defines `setup(simulation)`."""

    def __init__(self, file: str, *, json: bool = False, source: str | None = None) -> None:
        self._json, self._is_copy = json, source is not None
        self.file, self.name = file, Path(file).name
        self.source = read_text(file, max_bytes=MEGABYTE) if source is None else source
        try:
            self._tree = ast.parse(self.source, file)
            self._code = compile(self._tree, file, "exec", dont_inherit=True)
        except SyntaxError as error:
            raise self.error_at(f"{type(error).__name__}: {error.msg}", error.lineno) from None
        except (RecursionError, MemoryError):
            raise self.error_at("the code is nested too deeply", None) from None
        # Threads may each load it. With a dot in the name, pickle would look for a package.
        self._module = ModuleType(f"<plugin {file.replace('.', '_')} {id(self)}>")
        self._module.__file__ = file

    def setup(self, simulation: object) -> None:
        if isinstance(simulation, Simulation):
            simulation.picture_files.folders.insert(0, Path(self.file).parent)
            if self._is_copy:  # sent to a worker, which draws nothing and may lack the files
                simulation.picture_files.is_ignored = True
        with prints_to_stderr(self._json):
            self._module.setup(simulation)

    @contextmanager
    def imported(self) -> Iterator[None]:
        sys.modules[self._module.__name__] = self._module  # dataclasses look for it there
        try:
            with prints_to_stderr(self._json):
                exec(self._code, vars(self._module))
            self._check_setup()
            yield
        finally:
            del sys.modules[self._module.__name__]

    def _check_setup(self) -> None:
        setup = vars(self._module).get("setup")
        if setup is None:
            cause = "a plugin must define setup(), which is given the simulation"
            for name in vars(self._module):
                if did_you_mean(name.lower(), ["setup"]):
                    raise self.error_at(f"{cause}; rename {name!r}?", self.line_defining(name, ""))
            raise self.error_at(cause, None)
        is_deferred = (iscoroutinefunction, isgeneratorfunction, isasyncgenfunction)
        if not _takes_one_argument(setup) or any(test(setup) for test in is_deferred):
            cause = "setup must be a plain function of one argument, the simulation"
            raise self.error_at(cause, self.line_defining("setup", ""))

    def line_defining(self, name: str, message: str) -> int | None:
        """Where an action or function is defined; within a class, the part that `message` names."""
        for node in ast.walk(self._tree):
            if isinstance(node, ast.ClassDef) and name in (node.name, self._task_name(node)):
                parts = {_name_bound_by(part): part.lineno for part in node.body}
                words = re.findall(r"\w+", message.replace("precondition", "pre"))
                named = (parts.get(word) or parts.get(f"{word}s") for word in words)
                return next(filter(None, named), node.lineno)
        return next((n.lineno for n in self._tree.body if _name_bound_by(n) == name), None)

    def _task_name(self, node: ast.ClassDef) -> str:
        defined = vars(self._module).get(node.name)
        is_task = isinstance(defined, type) and issubclass(defined, Task)
        return str(getattr(defined if is_task else type(node.name, (Task,), {}), "name", ""))

    def line_quoting(self, name: str) -> int | None:
        constants = (node for node in ast.walk(self._tree) if isinstance(node, ast.Constant))
        return min((node.lineno for node in constants if node.value == name), default=None)

    def error_at(self, cause: str, line: int | None) -> InputError:
        return InputError(cause, file=self.file, place=None if line is None else f"line {line}")


@contextmanager
def loaded_plugins(
    files: Sequence[str], *, json: bool = False, sources: Mapping[str, str] | None = None
) -> Iterator[tuple[Plugin, ...]]:
    """Run the files. Within the block, an error of theirs becomes an `InputError` with a line.

    A file whose text is in `sources` is not read, so it need not be on this machine.
    """
    paths = [os.path.realpath(file) for file in files]
    for index, file in enumerate(files):
        if paths[index] in paths[:index]:
            raise InputError("this plugin is given twice", file=file)
    plugins = tuple(Plugin(file, json=json, source=(sources or {}).get(file)) for file in files)
    try:
        with ExitStack() as stack:
            for plugin in plugins:
                stack.enter_context(plugin.imported())
            yield plugins
    except BrokenPipeError:
        raise
    except (Exception, SystemExit) as error:
        located = _by_traceback(error, plugins) or _by_name(error, plugins)
        if located is not None:
            raise located from error
        if not plugins or isinstance(error, _COMMAND_ENDINGS):
            raise
        cause = f"the run failed outside the plugin's own code, with {_message_of(error)}"
        raise InputError(cause, file=", ".join(files)) from error


def _by_traceback(error: BaseException, plugins: Sequence[Plugin]) -> InputError | None:
    """The innermost line of a plugin that was running when the error began."""
    by_file = {plugin.file: plugin for plugin in plugins}
    chain = [error]
    while isinstance(chain[-1], GoapError) and chain[-1].__cause__ is not None:
        chain.append(chain[-1].__cause__)
    for link in reversed(chain):
        for frame, line in reversed(list(traceback.walk_tb(link.__traceback__))):
            if frame.f_code.co_filename in by_file:
                return by_file[frame.f_code.co_filename].error_at(_message_of(error), line)
    return None


def _by_name(error: BaseException, plugins: Sequence[Plugin]) -> InputError | None:
    """A bad value is found when none of the plugin's code is running, but the message names it."""
    if not isinstance(error, ModelError | CallbackError | TypeError):
        return None
    message = _message_of(error)
    subject = re.sub(r"^agent '[^']*'", "", message)
    # A name in quotes, less any target in brackets, or a function as Python's own errors give it.
    for quoted, called in re.findall(r"'([^'(]+)[^']*'|(\w+)\(", subject):
        name = quoted or called
        for plugin in plugins:
            if line := plugin.line_defining(name, subject) or plugin.line_quoting(name):
                return plugin.error_at(message, line)
    return None


def _message_of(error: BaseException) -> str:
    if isinstance(error, GoapError):
        return str(error)
    return " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")


def _name_bound_by(statement: ast.stmt) -> str | None:
    match statement:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None


def _takes_one_argument(function: object) -> bool:
    try:
        return callable(function) and bool(signature(function).bind(None))
    except (TypeError, ValueError):
        return False
