import compileall
import gc
import os
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

# Hypothesis also draws the literals of whichever modules are loaded, so a seeded test's examples
# can depend on the tests before it. A failure prints a blob that repeats it anywhere.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    print_blob=True,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "thorough", settings.get_profile("seeded"), derandomize=False, max_examples=2000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """Named files are run in this process, as workers take longer to start than they save."""
    if not any(Path(argument).is_dir() for argument in config.args):
        return 0
    return None


def pytest_configure():
    """The window is laid out for arcade's font, so without arcade a test that measures it skips."""

    def skip(*_, **__):
        pytest.skip("arcade is not installed", allow_module_level=True)

    if find_spec("arcade") is None:
        pytest.MonkeyPatch().setattr("goap.view.render.fonts.load_font", skip)


def pytest_sessionstart(session):
    """Many containers turn bytecode off, and each process of a test would compile it all again."""
    if sys.dont_write_bytecode and not hasattr(session.config, "workerinput"):
        for package in ("goap", "shop_sim", "survival_sim"):
            compileall.compile_dir(ROOT / package, quiet=2)


def pytest_collection_finish():
    """Spare the garbage collector from walking every module and test again and again."""
    gc.freeze()
    gc.set_threshold(20_000)
