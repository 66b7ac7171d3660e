"""All that the draft canvas adds to AHP 0.9.0, in the forms of upstream's schema and tables."""

import copy

VERSION = "0.10.0"

# A field is `name: Type`, or `name?: Type` if it is optional. `=text` is a literal.
_ENTRY = "resource: URI, identity: CanvasIdentity, title: string, icon?: Icon, "
_ENTRY += "trust: CanvasTrustState, revision: number, _meta?: map"
_KEY = "chat: URI, source: CanvasSource, canvasType: string, instanceId: string"
_PARAMS = "channel: URI, _meta?: map"
_EFFECT = f"{_PARAMS}, requestId: string"

OBJECTS = {
    "CanvasCapabilities": "",
    "CanvasExtensionSource": "kind: =extension, extensionId: string, version?: string",
    "CanvasPackageSource": (
        "kind: =package, sourceId: string, packageName: string, version?: string"
    ),
    "CanvasIdentityKey": _KEY,
    "CanvasIdentity": f"{_KEY}, incarnation: string",
    "CanvasTrustedState": "status: =trusted",
    "CanvasPendingTrustState": "status: =pending",
    "CanvasBlockedTrustState": "status: =blocked, reason?: string",
    "CanvasUnsupportedAvailabilityState": "status: =unsupported",
    "CanvasNotLoadedAvailabilityState": "status: =notLoaded",
    "CanvasLoadingAvailabilityState": "status: =loading",
    "CanvasEmptyAvailabilityState": "status: =empty",
    "CanvasReadyAvailabilityState": "status: =ready, actions: CanvasActionDeclaration[]",
    "CanvasFailedAvailabilityState": "status: =failed, error: ErrorInfo",
    "CanvasActionDeclaration": (
        "id: string, title?: string, description?: string, inputSchema?: schema, "
        "inputSchemaRef?: URI"
    ),
    "CanvasTypeDeclaration": (
        "source: CanvasSource, canvasType: string, title: string, description?: string, "
        "icon?: Icon, openInputSchema?: schema, openInputSchemaRef?: URI, "
        "declaredActions?: CanvasActionDeclaration[]"
    ),
    "CanvasSourcePresentation": "url: string, expiresAt?: string",
    "CanvasEntry": f"{_ENTRY}, availability: CanvasAvailabilityStatus",
    "CanvasState": f"{_ENTRY}, availability: CanvasAvailabilityState",
    "ListCanvasTypesParams": f"{_PARAMS}, limit?: number, cursor?: string",
    "ListCanvasTypesResult": "types: CanvasTypeDeclaration[], nextCursor?: string",
    "OpenCanvasParams": (
        f"{_EFFECT}, canvas: URI, identity: CanvasIdentityKey, title: string, icon?: Icon, "
        "input?: any"
    ),
    "OpenCanvasResult": "canvas: CanvasEntry",
    "ResolveCanvasSourceParams": _PARAMS,
    "ResolveCanvasSourceResult": (
        "availability: CanvasAvailabilityStatus, incarnation: string, revision: number, "
        "source?: CanvasSourcePresentation"
    ),
    "InvokeCanvasActionParams": f"{_EFFECT}, actionId: string, input?: any, incarnation: string",
    "InvokeCanvasActionResult": "result: any",
    "RestartCanvasProviderParams": f"{_EFFECT}, incarnation: string",
    "CloseCanvasParams": f"{_EFFECT}, revision: number",
}
ACTIONS = {
    "session/canvasSet": "canvas: CanvasEntry",
    "session/canvasRemoved": "resource: URI",
    "canvas/availabilityChanged": "availability: CanvasAvailabilityState, revision: number",
    "canvas/trustChanged": "trust: CanvasTrustState, revision: number",
    "canvas/incarnationChanged": "incarnation: string, revision: number",
    "canvas/titleChanged": "title: string, revision: number",
    "canvas/iconChanged": "icon: Icon|null, revision: number",
}
ENUMS = {
    "CanvasSourceKind": "extension package",
    "CanvasTrustStatus": "trusted pending blocked",
    "CanvasAvailabilityStatus": "unsupported notLoaded loading empty ready failed",
}
UNIONS = {
    "CanvasSource": "CanvasExtensionSource|CanvasPackageSource",
    "CanvasTrustState": "CanvasTrustedState|CanvasPendingTrustState|CanvasBlockedTrustState",
    "CanvasAvailabilityState": "|".join(n for n in OBJECTS if n.endswith("AvailabilityState")),
}
METHODS = {
    "listCanvasTypes": "ListCanvasTypesResult",
    "openCanvas": "OpenCanvasResult",
    "resolveCanvasSource": "ResolveCanvasSourceResult",
    "invokeCanvasAction": "InvokeCanvasActionResult",
    "restartCanvasProvider": "null",
    "closeCanvas": "null",
}
FIELDS = {
    "ClientCapabilities": "canvases?: flag",
    "InitializeResult": "canvases?: CanvasCapabilities",
    "SessionState": "canvases?: CanvasEntry[]",
}
CONSTANTS = {
    "CANVAS_REQUEST_ID_MAX_LENGTH": 256,
    "CANVAS_IDENTITY_FIELD_MAX_LENGTH": 256,
    "CANVAS_SCHEMA_MAX_PROPERTIES": 64,
    "CANVAS_SCHEMA_MAX_DEPTH": 4,
    "CANVAS_MAX_DECLARED_ACTIONS": 64,
    "CANVAS_INPUT_MAX_LENGTH": 65536,
    "CANVAS_RESULT_MAX_LENGTH": 65536,
}


def member(text):
    """`canvas/titleChanged` is `CanvasTitleChanged`."""
    return "".join(part[0].upper() + part[1:] for part in text.split("/"))


def with_canvas_definitions(upstream):
    found = copy.deepcopy(upstream)
    found |= {name: _object(fields) for name, fields in OBJECTS.items()}
    found |= {name: {"enum": values.split()} for name, values in ENUMS.items()}
    found |= {name: _schema(members) for name, members in UNIONS.items()}
    for tag, fields in ACTIONS.items():
        found[f"{member(tag)}Action"] = _object(f"type: ={tag}, {fields}")
        found["StateAction"]["anyOf"].append(_schema(f"{member(tag)}Action"))
        found["ActionType"]["enum"].append(tag)
    for name, field in FIELDS.items():
        found[name]["properties"] |= _object(field)["properties"]
    found["Snapshot"]["properties"]["state"]["anyOf"].append(_schema("CanvasState"))
    return found


def with_canvas_tables(upstream):
    tables = copy.deepcopy(upstream)
    tables["types"]["canvas"] = [*OBJECTS, *ENUMS, *UNIONS]
    for name, values in ENUMS.items():
        tables["enums"][name] = {"open": True, "members": {member(v): v for v in values.split()}}
    for tag in ACTIONS:
        name = f"{member(tag)}Action"
        tables["types"][tag.partition("/")[0]].append(name)
        tables["enums"]["ActionType"]["members"][member(tag)] = tag
        facts = {"interfaces": [name], "clientDispatchable": False, "introducedIn": VERSION}
        tables["actions"][tag] = facts
    for name, result in METHODS.items():
        tables["methods"]["CommandMap"][name] = {
            "params": f"{member(name)}Params",
            "result": result,
        }
    return tables


def _object(fields):
    pairs = [field.split(": ") for field in fields.split(", ") if field]
    return {
        "type": "object",
        "properties": {name.rstrip("?"): _schema(type_) for name, type_ in pairs},
        "required": [name for name, _ in pairs if not name.endswith("?")],
    }


def _schema(text):
    if "|" in text:
        return {"anyOf": [_schema(each) for each in text.split("|")]}
    if text.endswith("[]"):
        return {"type": "array", "items": _schema(text.removesuffix("[]"))}
    if text.startswith("="):
        return {"const": text.removeprefix("=")}
    if text == "schema":
        return _object("type: =object, properties?: objects, required?: string[]")
    if text[0].isupper():
        return {"$ref": f"#/definitions/{text}"}
    return {
        "any": {},
        "map": {"type": "object"},
        "flag": {"type": "object", "additionalProperties": {"not": {}}},
        "objects": {"type": "object", "additionalProperties": {"type": "object"}},
    }.get(text, {"type": text})
