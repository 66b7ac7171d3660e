"""The diff over upstream's real declarations."""

from collections import Counter

import pytest

from ahpgen.compat.compare import compare
from ahpgen.compat.rules import Impact
from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol
from tests.compat.pairs import brief
from tests.support import REPO
from tests.support.npm import upstream_ahp

pytestmark = pytest.mark.interop

CANVAS_ADDITIONS = [
    "action-added CanvasAvailabilityChangedAction",
    "action-added CanvasIconChangedAction",
    "action-added CanvasIncarnationChangedAction",
    "action-added CanvasTitleChangedAction",
    "action-added CanvasTrustChangedAction",
    "action-added SessionCanvasRemovedAction",
    "action-added SessionCanvasSetAction",
    "closed-union-member-added Snapshot.state",
    "method-added closeCanvas",
    "method-added invokeCanvasAction",
    "method-added listCanvasTypes",
    "method-added openCanvas",
    "method-added resolveCanvasSource",
    "method-added restartCanvasProvider",
    "optional-field-added ClientCapabilities.canvases",
    "optional-field-added InitializeResult.canvases",
    "optional-field-added SessionState.canvases",
]
# Upstream has helper types for its compiler that `types/` does without, and the reverse.
ONLY_NAMES = {"type-added", "type-removed", "type-renamed", "constant-added"}


def read(source):
    return load_protocol([source], ReadOptions(numbers="integer"))


def test_ours_is_upstream_and_the_canvas_channel():
    ours = read(REPO / "types")
    found = compare(read(upstream_ahp("0.9.0")), ours)
    on_the_wire = [each for each in found if each.rule.id not in ONLY_NAMES]
    assert brief(on_the_wire) == ([] if ours.version == "0.9.0" else CANVAS_ADDITIONS)
    breaks = [each for each in on_the_wire if each.rule.impact is Impact.WIRE]
    assert all("`CanvasState`" in each.message for each in breaks)


def test_upstream_from_0_9_to_1_2():
    found = compare(read(upstream_ahp("0.9.0")), read(upstream_ahp("1.2.0")))
    assert [(each.site.name, each.victims) for each in found if each.breaks] == [
        ("AutomationTrigger", "old clients and old hosts"),
        ("Snapshot.state", "old clients"),
        ("Snapshot.state", "old clients"),
    ]
    assert Counter(each.rule.id for each in found) == {
        "closed-union-member-added": 3,
        "optional-field-added": 53,
        "method-added": 13,
        "action-added": 12,
        "type-added": 4,
        "enum-value-added": 1,
        "error-code-added": 1,
        "constant-added": 1,
        "deprecated": 1,
    }
