"""Starting a package and its command. It loads before all else, so it imports next to nothing."""

from __future__ import annotations

import sys
from importlib import import_module

TYPE_CHECKING = False  # type checkers and editors read it as true, and `typing` stays unloaded
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

__all__ = ["lazy_names", "run_command"]


def lazy_names(
    package: str, homes: Mapping[str, str]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A `__getattr__` and a `__dir__` with which `package` imports each name on its first use.

    `homes` gives, for each of the package's modules, the names in it with spaces between.
    """
    home_of = {name: home for home, names in homes.items() for name in names.split()}
    loaded = vars(sys.modules[package])

    def find(name: str) -> object:
        if name in home_of:
            loaded[name] = getattr(import_module(f"{package}.{home_of[name]}"), name)
            return loaded[name]
        if name.isidentifier() and not name.startswith("_"):
            try:
                return import_module(f"{package}.{name}")
            except ModuleNotFoundError as error:
                if error.name != f"{package}.{name}":
                    raise
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find, lambda: sorted({*loaded, *home_of})


def run_command(module: str, name: str) -> None:
    """Run the click command `main` of `module`. Ctrl-C in a short run often lands in imports."""
    try:
        import_module(module).main(prog_name=name)
    except ModuleNotFoundError as error:  # as after an install of the planner alone
        advice = "install goap-toolkit again, with its dependencies"
        sys.stderr.write(f"error: {name} needs {error.name}, which is not installed; {advice}\n")
        raise SystemExit(2) from None
    except KeyboardInterrupt:
        raise SystemExit(130) from None  # as a `Command` ends, once there is one
    except MemoryError:
        sys.stderr.write("error: out of memory\n")
        raise SystemExit(3) from None
