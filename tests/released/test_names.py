"""Every name, field and parameter of the first release is still there, and means the same."""

from pathlib import Path

import pytest

import ahp_types as ahp
from ahpgen.options import TargetOptions
from ahpgen.targets import generated_names
from tests.released.surface import surface

OPTIONS = TargetOptions(package="ahp_types")


def frozen(name):
    lines = Path(__file__).with_name(name).read_text().splitlines()
    return {path: words for path, *words in map(str.split, lines)}


def keeps_calls_working(old, new):
    """The old parameters keep their order, which the mirrors' constructors depend on too."""
    old, new = ([each for each in side if each != "extra_fields?"] for side in (old, new))
    kept = len(new) >= len(old) and all(b in (a, f"{a}?") for a, b in zip(old, new, strict=False))
    return kept and all(each == "*" or each.endswith("?") for each in new[len(old) :])


def test_python():
    now, broken = surface(), {}
    for path, old in frozen("python.txt").items():
        new = now.get(path)
        fits = keeps_calls_working if path.endswith("()") else lambda a, b: set(a) <= set(b)
        if new is None or not fits(old, new):
            broken[path] = old, new
    assert broken == {}


@pytest.mark.parametrize("language", ["typescript", "csharp", "go", "rust", "kotlin", "swift"])
def test_the_types_of_a_mirror(protocol, language):
    now = {each.name for each in generated_names(language, protocol, OPTIONS)}
    released = {name for name, languages in frozen("mirrors.txt").items() if language in languages}
    assert len(released) > 400
    assert released - now == set()


def test_the_names_that_upstream_dropped_or_reused():
    assert ahp.FileEditBefore is ahp.FileEditAfter is ahp.FileEditSide
    assert ahp.FileEditDiff is ahp.FileEditDiffStats
    assert ahp.ChatToolCallReadyActionEdits is ahp.FileEditCollection
    assert ahp.ToolCallPendingConfirmationStateEdits is ahp.FileEditCollection
    assert type(ahp.decode("FileEditDiff", {"added": 1})) is ahp.FileEditDiffStats
    released = ahp.decode("CanvasAction", {"type": "canvas/stateChanged"})
    assert type(released) is ahp.UnknownCanvasAction
