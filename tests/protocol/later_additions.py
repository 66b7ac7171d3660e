"""What `types/` has from upstream's versions after 0.9.0, so that tests of 0.9.0 can leave it out.

`tests/comparison/test_upstream.py` checks their shapes, against upstream's 1.2.0.
"""

from dataclasses import replace

from ahpgen import ir

ACTIONS = {
    "canvas/stateChanged": "1.0.0",
    "chat/backgroundWorkRemoved": "1.0.0",
    "chat/backgroundWorkSet": "1.0.0",
    "chat/canvasesChanged": "1.0.0",
    "chat/changesetsChanged": "1.0.0",
    "chat/isArchivedChanged": "1.0.0",
    "chat/isReadChanged": "1.0.0",
    "chat/movableChanged": "1.0.0",
    "session/chatsReordered": "1.0.0",
    "session/mcpServerBackgroundRequested": "1.0.0",
    "chat/configChanged": "1.1.0",
    "chat/moved": "1.1.0",
}
FIELDS = {
    "AuthenticateParams": "target accountId",
    "AutomationCapabilities": "customizations oneTime targets",
    "AutomationDefinition": "disableConditions target",
    "AutomationDefinitionPatch": "disableConditions target",
    "AutomationEntry": "runCount customizations",
    "AutomationSessionTemplate": "customizations",
    "ChangesetFile": "nonce status",
    "ChangesetOperationTargetRange": "nonce",
    "ChangesetOperationTargetResource": "nonce",
    "ChatReasoningAction": "startedAt duration",
    "ChatState": "changes movable provider changesets backgroundWork canvases config",
    "ChatSummary": "changes movable provider",
    "ConfigPropertySchema": "minItems maxItems",
    "CreateChatParams": "title provider",
    "InitializeResult": "environment multipleChatProviders",
    "McpServerCustomization": "children",
    "McpServerStartingState": "blocking",
    "PartialChatSummary": "changes movable provider",
    "PartialSessionSummary": "chats defaultChat",
    "PendingMessage": "kind",
    "ReasoningResponsePart": "startedAt duration",
    "ResourceReadParams": "position length",
    "ResourceReadResult": "size",
    "SessionConfigPropertySchema": "minItems maxItems chatMutable",
    "SessionModelInfo": "vendor",
    "SessionSummary": "chats defaultChat",
    "ToolCallCompletedState": "resultMetadata",
    "ToolCallPendingResultConfirmationState": "resultMetadata",
    "ToolCallResult": "resultMetadata",
}
VALUES = {*ACTIONS, "oneTime", "recomputing"}
MEMBERS = {"AutomationOneTimeTrigger", "ChatCanvasState"}
METHODS = {"moveChat"}


def without_later_additions(protocol):
    """The protocol with no way to reach them. Its unions' routes are left as they were."""
    actions = [each for each in protocol.actions if each.tag in ACTIONS]
    members = {*MEMBERS, *(name for each in actions for name in each.structs)}
    return replace(
        protocol,
        types={name: _earlier(found, members) for name, found in protocol.types.items()},
        actions=tuple(each for each in protocol.actions if each not in actions),
        method_maps=tuple(
            replace(table, methods=tuple(m for m in table.methods if m.name not in METHODS))
            for table in protocol.method_maps
        ),
    )


def _earlier(found, members):
    if isinstance(found, ir.Struct):
        later = FIELDS.get(found.name, "").split()
        return replace(found, fields=tuple(f for f in found.fields if f.name not in later))
    if isinstance(found, ir.StringEnum):
        return replace(found, members=tuple(m for m in found.members if m.value not in VALUES))
    if isinstance(found, ir.Union):
        kept = (m for m in found.members if getattr(m, "name", None) not in members)
        return replace(found, members=tuple(kept) or found.members)
    return found
