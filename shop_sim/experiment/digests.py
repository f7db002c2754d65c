"""Digests of source code, by which a journal and a worker tell one version from another."""

import ast
import hashlib
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from weakref import WeakKeyDictionary

Digests = tuple[tuple[str, str], ...]
"""The names of top-level modules or packages, each with its digest."""

TOOLKIT = ("goap", "shop_sim")
MISSING = ""
_NOT_SIMULATION = ("reports", "view")
"""The toolkit's folders whose code cannot affect a run."""
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}

# A process keeps the code that it imported, whatever becomes of the files.
_first_seen: WeakKeyDictionary[ModuleType, str] = WeakKeyDictionary()


def toolkit_digests() -> Digests:
    return tuple((name, installed_digest(name)) for name in TOOLKIT)


def imported_digests(source: str) -> Digests:
    """Of what a plugin imports, and of what the user's own modules among those import in turn."""
    found: dict[str, str] = {}
    waiting = list(_imported_names(source))
    while waiting:
        name = waiting.pop()
        if name in found or name in TOOLKIT or name in sys.stdlib_module_names:
            continue
        found[name] = installed_digest(name)
        for file in _files(name).values():
            if file.suffix == ".py" and _LIBRARY_FOLDERS.isdisjoint(file.parts):
                waiting += _imported_names(file.read_bytes())
    return tuple(sorted(pair for pair in found.items() if pair[1] != MISSING))


def installed_digest(name: str) -> str:
    """Of the files as they are now. Neither their folder nor their line endings count."""
    files = _files(name)
    if not files:
        return MISSING
    digest = hashlib.sha256()
    if any(file.suffix != ".py" for file in files.values()):
        # A compiled library's files differ between systems.
        digest.update(str(getattr(import_module(name), "__version__", "")).encode())
    else:
        for place, file in sorted(files.items()):
            lines = file.read_bytes().removeprefix(BOM_UTF8).splitlines()
            digest.update(b"\n".join([b"\0" + place.encode(), *lines]))
    if name in sys.modules:
        _first_seen.setdefault(sys.modules[name], digest.hexdigest())
    return digest.hexdigest()


def loaded_digest(name: str) -> str:
    """Of the files as they were when this process was first seen to have imported them."""
    module = sys.modules.get(name)
    return (module and _first_seen.get(module)) or installed_digest(name)


def _files(name: str) -> dict[str, Path]:
    """A module's or a package's code, by its place within the package."""
    try:
        spec = find_spec(name)
    except ValueError:  # a module made at run time, such as `__main__`
        return {}
    if spec is None:
        return {}
    if spec.submodule_search_locations is None:
        return {name: Path(spec.origin)} if spec.origin and Path(spec.origin).is_file() else {}
    files = {}
    for folder in map(Path, spec.submodule_search_locations):
        for file in folder.rglob("*"):
            if file.name.endswith((".py", *EXTENSION_SUFFIXES)) and file.is_file():
                place = file.relative_to(folder)
                is_hidden = any(part.startswith(".") for part in place.parts)
                if not is_hidden and not (name in TOOLKIT and place.parts[0] in _NOT_SIMULATION):
                    files[place.as_posix()] = file
    return files


def _imported_names(source: str | bytes) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):  # then nothing can import this file either
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]
