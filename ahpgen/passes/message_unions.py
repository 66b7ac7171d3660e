"""Methods from unions of whole messages, each of which has a constant `method`.

Such a source gives a method's params. Its sender and its result are worked out from names.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from ahpgen import ir
from ahpgen.naming import pascal_case, words
from ahpgen.passes.origins import Origin

PEER_WORDS = {
    "client": ir.Peer.CLIENT,
    "host": ir.Peer.HOST,
    "server": ir.Peer.HOST,
    "agent": ir.Peer.HOST,
}
_ENVELOPE = frozenset({"jsonrpc", "id", "method", "params"})
_ROLES = ("request", "notification", "message")
_RESULT_ENDINGS = ("ResultResponse", "Result", "Response")


class Message(NamedTuple):
    """A method, with what its source leaves open."""

    method: ir.Method
    """Where they are not known, it is sent both ways and its result is any value."""
    union: ir.Named
    """The first union that has it."""
    knows_sender: bool
    knows_result: bool


class _Group(NamedTuple):
    union: ir.Declaration
    members: list[ir.Struct]
    sender: ir.Peer | None
    role: str


def source_names(origins: Mapping[str, Origin]) -> dict[str, str]:
    """The id of each type that the source names, by its name with and without a namespace."""
    named = [(id_, origin.named) for id_, origin in origins.items() if origin.named]
    ids: dict[str, str] = {}
    for id_, source in sorted(named, key=lambda each: not each[1].exported):
        ids.setdefault(source.full_name, id_)
        ids.setdefault(source.name, id_)
    return ids


def find_messages(protocol: ir.Protocol, origins: Mapping[str, Origin]) -> list[Message]:
    """Those that no method map has."""
    return _Finder(protocol, origins).messages()


class _Finder:
    def __init__(self, protocol: ir.Protocol, origins: Mapping[str, Origin]) -> None:
        self._protocol = protocol
        self._origins = origins

    def messages(self) -> list[Message]:
        mapped = {each.name for table in self._protocol.method_maps for each in table.methods}
        found: dict[str, list[tuple[_Group, ir.Struct]]] = {}
        for group in self._groups():
            for member in group.members:
                if (name := _method_name(member)) and name not in mapped:
                    found.setdefault(name, []).append((group, member))
        if not found:
            return []
        ids = source_names(self._origins)
        messages = [self._message(name, uses, ids) for name, uses in found.items()]
        claimed = {each.method.result for each in messages}
        return [self._by_elimination(each, claimed, ids) for each in messages]

    def _name(self, declaration: ir.Declaration) -> str:
        origin = self._origins[declaration.name]
        return origin.named.name if origin.named else pascal_case(origin.title or "inline")

    def _groups(self) -> list[_Group]:
        """`method` is a common key, so a union needs a further sign that it holds JSON-RPC."""
        groups = [*filter(None, map(self._group, self._protocol.types.values()))]
        certain = [
            each
            for each in groups
            if (each.sender and each.role) or all(it.find("jsonrpc") for it in each.members)
        ]
        if certain or self._protocol.operations or self._protocol.method_maps:
            return sorted(certain, key=lambda each: each.sender is None)
        return [each for each in groups if each.role]

    def _group(self, declaration: ir.Declaration) -> _Group | None:
        if not self._origins[declaration.name].named:
            return None
        resolved = self._protocol.declaration(ir.Ref(declaration.name))
        members = [each for each in self._structs(resolved) if _method_name(each)]
        if not any(each.find("params") or each.find("jsonrpc") for each in members):
            return None
        name = [word.lower() for word in words(self._name(declaration))]
        role = name[-1].removesuffix("s") if name[-1].removesuffix("s") in _ROLES else ""
        sender = _sender(declaration.doc, name)
        # A union of one member is that member, and only a name such as `ClientRequest` tells.
        if not isinstance(resolved, ir.Union) and not (sender and role and len(name) == 2):
            return None
        return _Group(declaration, members, sender, role)

    def _structs(self, declaration: ir.Declaration | None) -> Iterator[ir.Struct]:
        if isinstance(declaration, ir.Struct):
            yield declaration
        elif isinstance(declaration, ir.Union):
            for member in declaration.members:
                yield from self._structs(self._protocol.declaration(member))

    def _message(
        self, name: str, uses: list[tuple[_Group, ir.Struct]], ids: Mapping[str, str]
    ) -> Message:
        group, struct = uses[0]
        senders = {each.sender for each, _ in uses if each.sender}
        params = _field(struct, "params")
        is_request = self._is_request(struct, group)
        result = self._result(name, struct, ids) if is_request else None
        method = ir.Method(
            name=name,
            params=params.type if params else None,
            result=(result or ir.Primitive.ANY) if is_request else None,
            direction=ir.Direction.of(senders or tuple(ir.Peer)),
            span=struct.span,
            doc=struct.doc,
            params_required=bool(params and params.required),
        )
        return Message(method, group.union, bool(senders), bool(result) or not is_request)

    def _is_request(self, struct: ir.Struct, group: _Group) -> bool:
        id_ = _field(struct, "id")
        if id_ and id_.required:
            return True
        # Some sources leave the envelope's own keys to another type.
        return group.role == "request" or self._name(struct).endswith("Request")

    def _result(self, name: str, request: ir.Struct, ids: Mapping[str, str]) -> ir.Type | None:
        """`ListRequest` is answered by `ListResult` or the like, or by what that one carries."""
        stems = [self._name(request).removesuffix("Request"), pascal_case(name)]
        params = _field(request, "params")
        if params and isinstance(params.type, ir.Ref):
            written = self._name(self._protocol.types[params.type.name])
            stems.append(written.removesuffix("Params").removesuffix("Request"))
        for stem in filter(None, stems):
            for id_ in filter(None, (ids.get(stem + ending) for ending in _RESULT_ENDINGS)):
                return self._carried(ir.Ref(id_))
        return None

    def _carried(self, answer: ir.Ref) -> ir.Type:
        struct = self._protocol.declaration(answer)
        if isinstance(struct, ir.Struct) and (result := struct.find("result")):
            keys = {each.name for each in struct.fields}
            if "jsonrpc" in keys or keys - {"error"} == {"id", "result"}:
                return result.type
        return answer

    def _by_elimination(
        self, message: Message, claimed: set[ir.Type | None], ids: Mapping[str, str]
    ) -> Message:
        """A union may list all of a peer's results. If one is left over and is empty, it serves."""
        if message.knows_result:
            return message
        answering = {sender.other for sender in message.method.direction.senders}
        left: set[ir.Type] = set()
        for word in (word for word, peer in PEER_WORDS.items() if peer in answering):
            union = self._protocol.types.get(ids.get(f"{word.title()}Result", ""))
            left.update(union.members if isinstance(union, ir.Union) else ())
        left -= {self._protocol.resolve(each) for each in claimed if each} | claimed
        empty = [each for each in left if self._needs_no_key(each)]
        if len(empty) != 1:
            return message
        return message._replace(method=replace(message.method, result=empty[0]), knows_result=True)

    def _needs_no_key(self, type_: ir.Type) -> bool:
        struct = self._protocol.declaration(type_)
        return isinstance(struct, ir.Struct) and not any(each.required for each in struct.fields)


def _field(struct: ir.Struct, key: str) -> ir.Field | None:
    found = struct.find(key)
    return None if found is None or found.type is ir.Primitive.NEVER else found


def _method_name(struct: ir.Struct) -> str | None:
    """The method that a struct is the whole message of, if it is one."""
    field = struct.find("method")
    method = field and (field.fixed or field.implied_tag)
    if not (method and isinstance(method.value, str)):
        return None
    is_envelope = struct.find("jsonrpc") or all(each.name in _ENVELOPE for each in struct.fields)
    return method.value if is_envelope else None


def _sender(doc: ir.Doc, name: list[str]) -> ir.Peer | None:
    """The first peer in a name sends, unless `To` stands before it."""
    if stated := PEER_WORDS.get(doc.get("sender") or ""):
        return stated
    for before, word in zip(["", *name], name, strict=False):
        if word in PEER_WORDS:
            return PEER_WORDS[word].other if before == "to" else PEER_WORDS[word]
    return None
