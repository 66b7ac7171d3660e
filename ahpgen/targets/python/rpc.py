"""The view of the module that has a JSON-RPC protocol's client, server and errors."""

from dataclasses import replace
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.python.syntax import (
    INDENT,
    KEYWORDS,
    docstring,
    identifier,
    literal,
    tuple_of,
    type_name,
)
from ahpgen.backend.templating import Templates
from ahpgen.naming import Scope, pascal_case, snake_case
from ahpgen.targets.python.annotations import Annotations, Part
from ahpgen.targets.python.calls import Call, all_imports, is_too_long, method_doc
from ahpgen.targets.python.extension import Extension
from ahpgen.targets.python.imports import import_lines, sorted_exports
from ahpgen.targets.python.names import Names

ENDPOINT_ATTRIBUTES = (
    *("aclose", "connect", "notify", "on_notification", "on_request", "request", "serve"),
    *("serve_stdio", "spawn", "wait_closed"),
)
"""What the runtime's base class has already."""

# A method with one of these names would hide what the rest of its class needs.
_USED_IN_CLASS = ("builtins", "cast", "receives")
_ROLES = {ir.Peer.CLIENT: "Client", ir.Peer.HOST: "Server"}
_STANDARD_ERRORS = {
    -32700: "ParseError",
    -32600: "InvalidRequestError",
    -32601: "MethodNotFoundError",
    -32602: "InvalidParamsError",
    -32603: "InternalError",
}
# An error of ours with such a name would be caught, or missed, in place of Python's own.
_BUILTIN_ERRORS = """Arithmetic Assertion Attribute BlockingIO BrokenPipe Buffer ChildProcess
    Connection ConnectionAborted ConnectionRefused ConnectionReset EOF Environment FileExists
    FileNotFound FloatingPoint IO Import Indentation Index Interrupted IsADirectory Key Lookup
    Memory ModuleNotFound Name NotADirectory NotImplemented OS Overflow Permission ProcessLookup
    Recursion Reference Runtime Syntax System Tab Timeout Type UnboundLocal Unicode UnicodeDecode
    UnicodeEncode UnicodeTranslate Value ZeroDivision"""
_RUNTIME_EXPORTS = (
    *_STANDARD_ERRORS.values(),
    *("ConnectionClosedError", "ConnectionLostError", "PeerError", "ProtocolError"),
    *("RequestTimeoutError", "RpcError", "TransportError"),
    *("Endpoint", "Limits", "Transport", "WebSocket", "listen", "memory_pair"),
)


def extension(names: Names, templates: Templates) -> Extension | None:
    if not names.protocol.method_maps:
        return None
    return Extension(
        files={"rpc.py": templates.render("rpc.py.j2", module=RpcModule(names))},
        extras={"websocket": ["websockets>=15"]},
        runtime=("_jsonrpc",),
    )


class _Annotations(Annotations):
    """A type that has the name of one of this module's own is written behind its module."""

    def __init__(self, names: Names, own: Scope) -> None:
        super().__init__(names, "rpc")
        self._own = own
        self.modules: set[str] = set()

    def _imported(self, name: str, home: ir.Declaration, evaluated: bool) -> Part:
        if self._own.is_free(name):
            return super()._imported(name, home, evaluated)
        module = self.names.file(home)
        self.modules.add(module)
        return Part(f"_{module}_types.{name}")


class ErrorClass(NamedTuple):
    name: str
    code: int
    doc: str
    data: str
    """The annotation of its data, if that has a type."""
    expression: str


class Handler:
    def __init__(self, name: str, method: ir.Method, types: Annotations) -> None:
        names = types.names
        self.name = name
        self.wire_name = method.name
        self.is_request = method.result is not None
        self.result = types.of(method.result or ir.Primitive.NULL)
        self.doc = method_doc(method, f"Handle `{method.name}`.", [], names)
        struct = names.protocol.params_by_name(method)
        options = []
        if method.either_form and struct:
            options.append(_positions(method, struct))
            method = replace(method, params=ir.Ref(struct.name))
        self.params = types.of(method.params) if method.params else ""
        if struct and not any(each.required for each in struct.fields):
            options.append('absent="empty"')
        elif method.params and not method.params_required:
            options.append('absent="none"')
            self.params = types.of(method.params, "None")
        self.declaration = [_descriptor(method, names), *options]
        self.has_long_line = is_too_long(
            [f"self, params: {self.params}, /", f") -> {self.result}:"]
        )


class Role:
    def __init__(self, peer: ir.Peer, types: Annotations) -> None:
        protocol = types.names.protocol
        sent = [_without_null_params(each) for each in protocol.methods_sent_by(peer)]
        received = [_without_null_params(each) for each in protocol.methods_sent_by(peer.other)]
        scope = Scope([*KEYWORDS.split(), *_USED_IN_CLASS, *ENDPOINT_ATTRIBUTES])
        # In a script without case, a method could hide a type.
        scope.reserve(types.names.types.values())
        handlers = _method_names(received, "on_", scope)
        senders = _method_names(sent, "", scope)

        self.name = _ROLES[peer]
        about = f"The {self.name.lower()}'s end of one connection."
        self.doc = docstring(f"{about} Subclass it to handle messages.", INDENT)
        types.shadow(senders)
        self.calls = [
            Call(name, method, types, _descriptor(method, types.names))
            for name, method in zip(senders, sent, strict=True)
        ]
        self.handlers = [
            Handler(name, method, types) for name, method in zip(handlers, received, strict=True)
        ]
        types.shadow(())
        self.cancellation = _cancellation(protocol, sent, received)


class RpcModule:
    def __init__(self, names: Names) -> None:
        protocol = names.protocol
        own = Scope([*_ROLES.values(), *_RUNTIME_EXPORTS, "Cancellation", "no_handler", "receives"])
        codes = [each for each in protocol.error_codes if each.code not in _STANDARD_ERRORS]
        own.reserve(f"{stem}Error" for stem in _BUILTIN_ERRORS.split())
        error_names = [own.claim(*_error_names(each)) for each in codes]
        types = _Annotations(names, own)

        self.framing = protocol.rpc.framing.value
        self.errors = [
            _error(name, each, types) for name, each in zip(error_names, codes, strict=True)
        ]
        self.standard_data = [
            (_STANDARD_ERRORS[each.code], names.expression(each.data))
            for each in protocol.error_codes
            if each.data and each.code in _STANDARD_ERRORS
        ]
        self.roles = [Role(peer, types) for peer in ir.Peer]
        self.exports = sorted_exports([*_ROLES.values(), *_RUNTIME_EXPORTS, *error_names])
        self._add_imports(types)

    def _add_imports(self, types: _Annotations) -> None:
        calls = [call for role in self.roles for call in role.calls]
        runtime = [*_RUNTIME_EXPORTS, "receives"]
        if any(role.cancellation for role in self.roles):
            runtime.append("Cancellation")
        if any(handler.is_request for role in self.roles for handler in role.handlers):
            runtime.append("no_handler")
        markers = ["UNSET", "Unset"] if any(call.uses_unset for call in calls) else []
        imports = all_imports(types) | {"._jsonrpc": runtime, "._runtime": ["WireMethod", *markers]}
        modules = [f"from . import {each} as _{each}_types" for each in sorted(types.modules)]
        self.imports = modules + import_lines(imports)
        self.standard_imports = types.standard_imports()


def _method_names(methods: list[ir.Method], prefix: str, scope: Scope) -> list[str]:
    """Of a request and a notification that share a wire name, the request keeps the plain one."""
    requests = {each.name for each in methods if each.result}
    found = []
    for method in methods:
        name = prefix + snake_case(method.name)
        if method.result is None and method.name in requests:
            name += "_notification"
        name = identifier(name, "call_")
        found.append(scope.claim(name, f"{name}_", separator="_"))
    return found


def _without_null_params(method: ir.Method) -> ir.Method:
    """JSON-RPC has no null params. It leaves the key out."""
    is_empty = method.params in (ir.Primitive.NULL, ir.Primitive.NEVER)
    return replace(method, params=None) if is_empty else method


def _descriptor(method: ir.Method, names: Names) -> str:
    if method.result is None:
        last = "is_notification=True"
    elif names.protocol.resolve(method.result) is ir.Primitive.NULL:
        last = "None"
    else:
        last = literal(names.expression(method.result))
    params = literal(names.expression(method.params)) if method.params else "None"
    return f"WireMethod({literal(method.name)}, {params}, {last})"


def _positions(method: ir.Method, struct: ir.Struct) -> str:
    positions = method.positions or tuple(each.name for each in struct.fields)
    return f"positions={tuple_of([literal(each) for each in positions])}"


def _cancellation(
    protocol: ir.Protocol, sent: list[ir.Method], received: list[ir.Method]
) -> list[str]:
    """The arguments of the runtime's `Cancellation`."""
    found = protocol.rpc.cancellation
    if found is None:
        return []
    arguments = [literal(found.method), f"key={literal(found.key)}", f"code={found.code}"]
    method = next((each for each in received if each.name == found.method), None)
    if method and method.either_form and (struct := protocol.params_by_name(method)):
        arguments.append(_positions(method, struct))
    is_sent = any(each.name == found.method for each in sent)
    return arguments if is_sent else [*arguments, "is_sent=False"]


def _error_names(error: ir.ErrorCode) -> list[str]:
    stem = type_name(pascal_case(error.name.lower() if error.name.isupper() else error.name))
    stem = stem.removesuffix("Error")
    return [f"{stem}Error", f"{stem}RpcError"]


def _error(name: str, error: ir.ErrorCode, types: Annotations) -> ErrorClass:
    names = types.names
    doc = docstring(names.describe(error.doc) or f"The error {error.code}.", INDENT)
    if error.data is None:
        return ErrorClass(name, error.code, doc, "", "")
    data = types.of(error.data, "None")
    return ErrorClass(name, error.code, doc, data, names.expression(error.data))
