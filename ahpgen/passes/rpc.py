"""Completes a JSON-RPC protocol: methods outside its maps, the config's, and how it is carried."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ahpgen import ir
from ahpgen.diagnostics import Report, Span
from ahpgen.naming import Scope, words
from ahpgen.options import ReadOptions
from ahpgen.passes.message_unions import Message, find_messages, source_names
from ahpgen.passes.origins import Origin
from ahpgen.wording import did_you_mean

_DIRECTIONS = {
    "client-to-server": ir.Direction.CLIENT_TO_HOST,
    "server-to-client": ir.Direction.HOST_TO_CLIENT,
    "both": ir.Direction.BOTH,
}
_PRIMITIVES = {
    **{name: ir.Primitive(name) for name in ("string", "number", "boolean", "null", "object")},
    "unknown": ir.Primitive.ANY,
}
_CANCELLED = frozenset({"cancelled", "canceled"})
_CANCELLING = _CANCELLED | {"cancel"}
_CANCELLATION_WORDS = _CANCELLING | {"request", "notification", "notifications", "rpc"}
_CANCELLED_CODE = -32800


def complete_methods(
    protocol: ir.Protocol, origins: Mapping[str, Origin], options: ReadOptions, report: Report
) -> ir.Protocol:
    messages = find_messages(protocol, origins)
    tables = _Tables(protocol)
    for message in messages:
        _warn_of_guesses(message, options, report)
        tables.add(message.method, message.union)
    for name in options.rpc.methods:
        _apply_stated(name, tables, source_names(origins), options, report)
    return replace(protocol, method_maps=tables.finished())


def describe_connection(protocol: ir.Protocol, options: ReadOptions, report: Report) -> ir.Protocol:
    framing = options.rpc.framing or _tagged_framing(protocol, report) or ir.Framing.LINES
    cancellation = _cancellation(protocol, options, report)
    return replace(protocol, rpc=ir.Rpc(framing=ir.Framing(framing), cancellation=cancellation))


# Methods


class _Tables:
    """The method maps, while methods are added to them and moved between them."""

    def __init__(self, protocol: ir.Protocol) -> None:
        self._maps = list(protocol.method_maps)
        self._rows = [list(each.methods) for each in self._maps]
        self._scope = Scope([*protocol.types, *(each.name for each in self._maps)])
        self._added: dict[tuple[ir.Peer, bool], int] = {}

    def names(self) -> list[str]:
        return [method.name for rows in self._rows for method in rows]

    def add(self, method: ir.Method, beside: ir.Named) -> None:
        for sender in method.direction.senders:
            self._rows[self._table_for(sender, method, beside)].append(method)

    def restate(self, name: str, result: ir.Type | None, direction: ir.Direction | None) -> None:
        kept: set[ir.Peer] = set()
        found = []
        for table, rows in zip(self._maps, self._rows, strict=True):
            for old in [each for each in rows if each.name == name]:
                new = replace(
                    old, result=result or old.result, direction=direction or old.direction
                )
                found.append((new, table))
                if table.sender in new.direction.senders:
                    rows[rows.index(old)] = new
                    kept.add(table.sender)
                else:
                    rows.remove(old)
        method, table = found[0]
        for sender in direction.senders if direction else ():
            if sender not in kept:
                self._rows[self._table_for(sender, method, table)].append(method)

    def finished(self) -> tuple[ir.MethodMap, ...]:
        pairs = zip(self._maps, self._rows, strict=True)
        return tuple(replace(table, methods=tuple(rows)) for table, rows in pairs if rows)

    def _table_for(self, sender: ir.Peer, method: ir.Method, beside: ir.Named) -> int:
        key = sender, method.result is not None
        if key not in self._added:
            role = "Client" if sender is ir.Peer.CLIENT else "Server"
            name = role + ("Requests" if method.result else "Notifications")
            table = ir.MethodMap(
                name=self._scope.claim(name, f"{name}Map"),
                file=beside.file,
                module=beside.module,
                span=beside.span,
                methods=(),
                sender=sender,
            )
            self._added[key] = len(self._maps)
            self._maps.append(table)
            self._rows.append([])
        return self._added[key]


def _warn_of_guesses(message: Message, options: ReadOptions, report: Report) -> None:
    name = message.method.name
    stated = options.rpc.methods.get(name)

    def warn(problem: str, entry: str, kind: str) -> None:
        hint = f'State it in the config: `rpc: {{methods: {{"{name}": {{{entry}}}}}}}`.'
        report.warning(problem, message.method.span, hint, kind=kind)

    if not message.knows_result and not (stated and stated.result):
        problem = f"cannot work out the result of `{name}`, so it is any JSON value"
        warn(problem, "result: TYPE", "unknown result")
    if not message.knows_sender and not (stated and stated.direction):
        problem = f"cannot work out the direction of `{name}`, so both peers may send it"
        warn(problem, "direction: client-to-server", "unknown direction")


def _apply_stated(
    name: str, tables: _Tables, ids: Mapping[str, str], options: ReadOptions, report: Report
) -> None:
    stated = options.rpc.methods[name]
    span = options.places.get(("rpc.methods", name))
    if name not in tables.names():
        hint = did_you_mean(name, tables.names()) or "`ahpgen inspect` lists the methods."
        message = f"`rpc.methods` names `{name}`, which is no method of the sources"
        _report_miss(message, span, hint, options, report)
        return
    result = _stated_type(stated.result, ids) if stated.result else None
    if stated.result and result is None:
        hint = did_you_mean(stated.result, ids) or (
            f"Name a type of the sources or one of {', '.join(_PRIMITIVES)}."
            " `[]` and `| null` may follow."
        )
        message = f"cannot find the type `{stated.result}`, the result of `{name}`"
        _report_miss(message, span, hint, options, report)
    tables.restate(name, result, _DIRECTIONS.get(stated.direction or ""))


def _stated_type(text: str, ids: Mapping[str, str]) -> ir.Type | None:
    parts = [each.strip() for each in text.split("|")]
    written, *others = [each for each in parts if each != "null"] or ["null"]
    name = written.rstrip("[]")
    found: ir.Type | None = ir.Ref(ids[name]) if name in ids else _PRIMITIVES.get(name)
    if found is None or others or written != name + "[]" * written.count("["):
        return None
    for _ in range(written.count("[")):
        found = ir.ArrayOf(found)
    is_nullable = "null" in parts and found not in (ir.Primitive.NULL, ir.Primitive.ANY)
    return ir.Nullable(found) if is_nullable else found


def _report_miss(
    message: str, span: Span | None, hint: str, options: ReadOptions, report: Report
) -> None:
    """An older revision, or a selection of types, may well lack what the config names."""
    if options.tags_may_miss:
        return
    if options.include or options.skip_unsupported:
        report.warning(message, span, hint)
    else:
        report.error(message, span, hint)


# The connection


def _tagged_framing(protocol: ir.Protocol, report: Report) -> str | None:
    for table in (each for each in protocol.method_maps if each.doc.has("framing")):
        if (stated := table.doc.get("framing")) in tuple(ir.Framing):
            return stated
        message = f"@framing must be {' or '.join(ir.Framing)}, not {stated!r}"
        report.error(message, table.span, "Write it as `@framing content-length`.")
    return None


def _cancellation(
    protocol: ir.Protocol, options: ReadOptions, report: Report
) -> ir.Cancellation | None:
    stated = options.rpc.cancellation
    methods = [each for table in protocol.method_maps for each in table.methods]
    notifications = {each.name: each for each in methods if each.result is None}
    if stated is None:
        return next(_inferred(protocol, notifications), None)
    if stated.method is None:
        return None
    span = options.places.get(("rpc", "cancellation"))
    if (method := notifications.get(stated.method)) is None:
        hint = did_you_mean(stated.method, notifications) or "Add it to the sources."
        message = f"`rpc.cancellation` names `{stated.method}`, which is no notification"
        _report_miss(message, span, hint, options, report)
        return None
    keys = _keys(method, protocol)
    key = stated.key or _id_key(keys) or (next(iter(keys)) if len(keys) == 1 else None)
    if key is None or (keys and key not in keys):
        hint = f"Write `cancellation: {{method: ..., key: ...}}`. Its keys are: {', '.join(keys)}."
        message = f"cannot find the key of `{method.name}` that holds the request's id"
        _report_miss(message, span, hint, options, report)
        return None
    code = _answer_code(method, protocol) if stated.code is ... else stated.code
    return ir.Cancellation(method=method.name, key=key, code=code)


def _inferred(
    protocol: ir.Protocol, notifications: Mapping[str, ir.Method]
) -> Iterator[ir.Cancellation]:
    """A name that says any more, such as `job/cancel`, is about ids of another kind."""
    for name, method in notifications.items():
        said = _lower_words(name)
        keys = _keys(method, protocol)
        key = _id_key(keys)
        if key is None or not said & _CANCELLING or not said <= _CANCELLATION_WORDS:
            continue
        is_about_requests = "request" in said | _lower_words(key) or name.startswith("$/")
        needs_more = any(is_required for other, is_required in keys.items() if other != key)
        if is_about_requests and not needs_more:
            yield ir.Cancellation(method=name, key=key, code=_answer_code(method, protocol))


def _answer_code(method: ir.Method, protocol: ir.Protocol) -> int | None:
    """`cancel` asks for something and is answered. `cancelled` says that nobody waits any more."""
    for each in protocol.error_codes:
        said = _lower_words(each.name)
        if said & _CANCELLED and said <= _CANCELLATION_WORDS:
            return each.code
    return None if _lower_words(method.name) & _CANCELLED else _CANCELLED_CODE


def _keys(method: ir.Method, protocol: ir.Protocol) -> dict[str, bool]:
    """The keys of its params, and whether each is required."""
    struct = protocol.params_by_name(method)
    return {each.name: each.required for each in struct.fields} if struct else {}


def _id_key(keys: Mapping[str, bool]) -> str | None:
    spelled = (key for key in keys if _lower_words(key) == {"request", "id"})
    return next(spelled, "id" if "id" in keys else None)


def _lower_words(name: str) -> set[str]:
    return {word.lower() for word in words(name)}
