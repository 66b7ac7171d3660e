import gc
import sys

import pytest

from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol
from tests.support import REPO, SHARED


@pytest.fixture(scope="session")
def protocol():
    """The IR of `types/`, read with AHP's convention that a plain `number` is an integer."""
    return load_protocol([REPO / "types"], ReadOptions(numbers="integer"))


@pytest.fixture(scope="session")
def shared():
    """The folder of upstream's fixtures, which is not part of this repository."""
    if not (SHARED / "ahp-0.9.0").is_dir():
        pytest.skip("needs upstream's fixtures in ../shared")
    return SHARED


def pytest_configure():
    if sys.platform == "win32" and not sys.flags.utf8_mode:
        raise pytest.UsageError("The tests write their files as UTF-8. Set PYTHONUTF8=1.")


def pytest_runtest_setup(item):
    if sys.platform == "win32" and item.get_closest_marker("posix"):
        pytest.skip("needs signals, file modes or file names that Windows lacks")


def pytest_make_parametrize_id(val):
    """A test's id goes into a variable of the environment, which Windows keeps short."""
    if isinstance(val, str | bytes) and len(val) > 200:
        return f"{val[:60]!a}..."
    return None


def pytest_collection_finish():
    """The collected tests live to the end, so the cycle collector need not walk them again."""
    gc.freeze()


# Here and not in mirrors/, since xdist's main process loads no conftest of a subfolder.
def pytest_terminal_summary(terminalreporter):
    """Print the checks passed by each language, which the tests record as a property."""
    reports = [r for kind in ("passed", "failed") for r in terminalreporter.stats.get(kind, [])]
    rows = sorted(row for r in reports for name, row in r.user_properties if name == "mirror")
    if not rows:
        return
    columns = list(dict.fromkeys(column for _, counts in rows for column in counts))
    terminalreporter.section("checks passed by each mirror")
    terminalreporter.line("  ".join([" " * 10, *columns]))
    for language, counts in rows:
        cells = (f"{counts.get(column, 0):>{len(column)}}" for column in columns)
        terminalreporter.line("  ".join([f"{language:<10}", *cells]))
