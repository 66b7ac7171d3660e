"""The diff over upstream's real declarations."""

import re
from collections import Counter

import pytest

from ahpgen.comparison.compare import compare
from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol
from tests.comparison.pairs import brief
from tests.protocol import canvas_additions, later_additions
from tests.support import REPO
from tests.support.npm import upstream_ahp

pytestmark = pytest.mark.interop

# Each is the names at which `types/` differs from upstream on purpose.
DRAFT_CANVAS = {
    *(f"{canvas_additions.member(tag)}Action" for tag in canvas_additions.ACTIONS),
    *canvas_additions.METHODS,
    *canvas_additions.CONSTANTS,
    *(f"{owner}.canvases" for owner in canvas_additions.FIELDS),
}
STRICTER = {
    "JsonRpcNotification.id",
    "ToolDefinition.inputSchema.properties[*]",
    "ToolDefinition.outputSchema.properties[*]",
}
WINDOWS = {
    *("channel/frame", "channel/credit", "channel/snapshot"),
    *("WINDOW_EXEMPT_METHODS", "WindowExemptMethod"),
    *(f"Reconnect{each}.windows" for each in ("Params", "ReplayResult", "SnapshotResult")),
    *(f"Subscribe{each}.flowControl" for each in ("Params", "Result")),
}
TCP = {
    *("createTcpConnection", "tcp/data", "tcp/eof", "tcp/reset", "TcpConnectionsCapability"),
    *("InitializeResult.tcpConnections", "AhpErrorCodes.TcpConnectionOpenFailed"),
}
# Either side has types that only serve its compiler, and upstream's list of versions has no value.
HELPERS = re.compile(
    r"(Client|Server|Actions|ActionOrigin)\w+Action|ChatAction|Ahp\w*Response|AhpErrorCodeWithData"
    r"|Protocol(Message|NotificationMethod)|JsonRpcMessage|SUPPORTED_PROTOCOL_VERSIONS"
)


def read(source):
    return load_protocol([source], ReadOptions(numbers="integer"))


def on_the_wire(found):
    """Less the helpers, and `@readonly`, which upstream does not have."""
    kept = (each for each in found if not each.rule.id.endswith("read-only"))
    return [each for each in kept if not HELPERS.fullmatch(each.site.name)]


def without(found, *groups):
    """The findings at other names. Every name must have had one."""
    names = set().union(*groups)
    assert names - {each.site.name for each in found} == set()
    return [each for each in found if each.site.name not in names]


def test_ours_only_adds_to_0_9():
    found = on_the_wire(compare(read(upstream_ahp("0.9.0")), read(REPO / "types")))
    rest = without(found, DRAFT_CANVAS, STRICTER)
    actions = {f"{canvas_additions.member(tag)}Action" for tag in later_additions.ACTIONS}
    rest = without(rest, actions, later_additions.METHODS)
    assert brief(each for each in rest if each.rule.id != "optional-field-added") == [
        "closed-union-member-added AutomationTrigger",
        "closed-union-member-added Snapshot.state",
        "closed-union-member-added Snapshot.state",
        "enum-value-added ChangesetStatus",
        "type-added CanvasAction",
        "type-added ChatCanvasAction",
        "union-opened Snapshot.state",
    ]


def test_ours_is_1_2_but_for_the_draft_canvas_and_what_is_left_out():
    found = on_the_wire(compare(read(REPO / "types"), read(upstream_ahp("1.2.0"))))
    rest = without(found, DRAFT_CANVAS, STRICTER, WINDOWS, TCP)
    # Upstream's `CanvasState` is our `ChatCanvasState`, which its action compares it with.
    assert brief(each for each in rest if not each.site.name.startswith("CanvasState.")) == [
        "deprecated ChatState.steeringMessage",  # Up to 1.0.0 it is the only place for one.
        "optional-field-removed CanvasStateChangedAction.canvas.url",  # 1.0.0 sends it.
        "type-removed ChatCanvasAction",
        "type-restated Snapshot.state",
        "union-closed Snapshot.state",  # Upstream says in prose that it is open.
        "union-member-added Snapshot.state",  # `EmptyState` is our unknown variant.
    ]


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
