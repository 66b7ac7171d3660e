import pytest

from tests.mirrors.corpus import build_suites


@pytest.fixture(scope="session")
def suites(tmp_path_factory):
    return build_suites(tmp_path_factory.mktemp("models"))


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
