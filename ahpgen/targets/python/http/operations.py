"""The view of one tag's module: a method for each operation, blocking and async."""

from collections.abc import Sequence
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.comments import doc_of
from ahpgen.backend.language import Naming
from ahpgen.backend.python.syntax import (
    INDENT,
    KEYWORDS,
    docstring,
    docstring_entry,
    identifier,
    literal,
)
from ahpgen.ir.media_types import essence, is_range
from ahpgen.naming import Scope, snake_case
from ahpgen.targets.python.annotations import Annotations, Part
from ahpgen.targets.python.http import contents
from ahpgen.targets.python.http.contents import Body
from ahpgen.targets.python.http.groups import Call, Group
from ahpgen.targets.python.http.parameters import TypedParameter, arguments_of, parameter_source
from ahpgen.targets.python.http.service import Service, header_model_name
from ahpgen.targets.python.http.source import construct, dict_of, if_true, list_of
from ahpgen.targets.python.imports import natural_order
from ahpgen.targets.python.names import Names

_BODY = INDENT * 2
_ARGUMENTS = Naming(lambda key: identifier(snake_case(key), "field_"), f"{KEYWORDS} self builtins")
_WITHOUT_A_BODY = ("204", "205")


class Signature(NamedTuple):
    parameters: list[str]
    result: str


class Method(NamedTuple):
    name: str
    overloads: list[Signature]
    signature: Signature
    doc: str
    arguments: list[str]
    """Those of the runtime's `_call`."""


class _LazyAnnotations(Annotations):
    """Names a model through its module, which loads it only if someone resolves the annotation."""

    def __init__(self, names: Names) -> None:
        super().__init__(names, "http.group")
        self.modules: dict[str, str] = {}
        """The alias of each that is used. No parameter or method can hide one."""

    def _imported(self, name: str, home: ir.Declaration, evaluated: bool) -> Part:
        module = self.names.file(home)
        alias = self.modules.setdefault(module, f"_{module}")
        return Part(f"{alias}.{name}")


class Endpoint:
    """All that is decided about one operation, for both kinds of client."""

    def __init__(self, call: Call, constant: str, service: Service, names: Names) -> None:
        operation = call.operation
        protocol = names.protocol
        self.name = call.name
        self.constant = constant
        self._operation = operation
        self._names = names
        self._bodies = _request_bodies(operation, protocol)
        self._responses = _response_bodies(operation, protocol)
        self._successes = [self._responses[status] for status in _successes(operation)]
        self._other_media_types = self._alternatives()
        self._options = self._option_names()
        self._parameters = arguments_of(operation, protocol)
        self.labels = _labels(self._parameters, self._options)
        self.source = self._description(service)

    def method(self, types: Annotations, blocking_class: str | None) -> Method:
        """An async one is told the class whose method has the whole description."""
        stream = "AsyncStream" if blocking_class else "Stream"
        common = [*map(_declaration, self.labels, self._parameters, [types] * len(self.labels))]
        common += self._body_parameters(types)
        usual = self._result(None, stream, types)
        by_result: dict[str, list[str]] = {usual: []}
        for media_type in self._other_media_types:
            by_result.setdefault(self._result(media_type, stream, types), []).append(media_type)
        signatures = []
        for result, media_types in by_result.items():
            accept = _one_of(media_types, types, is_optional=result == usual)
            signatures.append(
                Signature([*common, f"accept: {accept}"] if accept else common, result)
            )
        overloads = []
        if len(signatures) > 1:
            types.typing("overload")
            overloads = signatures
            accept = f"accept: {types.of(ir.Primitive.STRING, 'None')} = None"
            signatures = [Signature([*common, accept], types.of(ir.Primitive.ANY))]
        arguments = [self.constant, list_of(self.labels), *(f"{it}={it}" for it in self._options)]
        doc = docstring(self._doc(blocking_class), _BODY)
        return Method(self.name, overloads, signatures[0], doc, list(filter(None, arguments)))

    def _alternatives(self) -> list[str]:
        """The media types that a caller may ask for in place of the first."""
        others = (each.media_type for bodies in self._successes for each in bodies[1:])
        return [each for each in dict.fromkeys(others) if not is_range(each)]

    def _option_names(self) -> list[str]:
        options = ["body"] if self._bodies else []
        if len(self._bodies) > 1 or any(is_range(each.media_type) for each in self._bodies):
            options.append("content_type")
        return [*options, "accept"] if self._other_media_types else options

    def _body_parameters(self, types: Annotations) -> list[str]:
        if not (self._bodies and self._operation.body):
            return []
        sent = [contents.sent_as(each, types) for each in self._bodies]
        if self._operation.body.required:
            found = [f"body: {contents.union_of(sent, types)}"]
        else:
            found = [f"body: {contents.union_of([*sent, ir.Primitive.NULL], types)} = None"]
        if "content_type" in self._options:
            media_types = [each.media_type for each in self._bodies]
            if any(map(is_range, media_types)):
                found.append(f"content_type: {types.of(ir.Primitive.STRING, 'None')} = None")
            else:
                found.append(f"content_type: {_one_of(media_types, types, is_optional=True)}")
        return found

    def _result(self, accept: str | None, stream: str, types: Annotations) -> str:
        found: list[ir.Type | Part] = []
        for bodies in self._successes or [[contents.ANYTHING]]:
            asked = (it for it in bodies if accept and essence(it.media_type) == essence(accept))
            body = next(asked, bodies[0] if bodies else None)
            found.append(contents.received_as(body, stream, types) if body else ir.Primitive.NULL)
        # A function that is declared never to return may have no return statement.
        if all(each is ir.Primitive.NEVER for each in found):
            return types.of(ir.Primitive.ANY)
        return contents.union_of(found, types)

    def _description(self, service: Service) -> str:
        operation = self._operation
        names = self._names

        def listed(bodies: Sequence[Body]) -> str:
            return list_of(contents.body_source(each, names) for each in bodies)

        headers = {
            literal(_status(each)): literal(name)
            for each in operation.responses
            if each.headers and (name := header_model_name(each.headers, names))
        }
        parameters = list_of(parameter_source(each, names) for each in self._parameters)
        responses = {literal(key): listed(each) or "[]" for key, each in self._responses.items()}
        return construct(
            "Operation",
            literal(operation.method),
            literal(operation.path),
            *filter(None, [parameters]),
            body=listed(self._bodies),
            body_required=if_true(bool(operation.body and operation.body.required)),
            responses=dict_of(responses),
            headers=dict_of(headers),
            security=service.security_of(operation),
            server=service.server_of(operation),
        )

    def _doc(self, blocking_class: str | None) -> str:
        operation = self._operation
        describe = self._names.describe
        route = f"`{operation.title}`"
        if blocking_class:
            summary = operation.doc.text.partition("\n\n")[0].rstrip(".") or route
            about = f"{summary}. See `{blocking_class}.{self.name}`."
            return describe(ir.Doc(about, operation.doc.tags))
        notes = [describe(doc_of(each.field)) for each in self._parameters]
        entries = list(zip(self.labels, notes, strict=True))
        if self._bodies and operation.body:
            entries.append(("body", describe(operation.body.doc)))
        paragraphs = [describe(operation.doc), route]
        if lines := [docstring_entry(name, text) for name, text in entries if text]:
            paragraphs.append("\n".join(["Args:", *lines]))
        return "\n\n".join(paragraphs)


class GroupModule:
    def __init__(self, group: Group, service: Service, names: Names) -> None:
        self.group = group
        constants = Scope()
        self.endpoints = [
            Endpoint(each, constants.claim(f"_{each.name.upper()}"), service, names)
            for each in group.calls
        ]
        types = _LazyAnnotations(names)
        types.shadow(name for each in self.endpoints for name in (each.name, *each.labels))
        self.methods = [each.method(types, None) for each in self.endpoints]
        self.async_methods = [each.method(types, group.class_name) for each in self.endpoints]
        tags = {tag.name: tag.doc for api in names.protocol.apis for tag in api.tags}
        about = "The operations that have no tag."
        if group.tag is not None:
            about = f"The operations under the tag `{group.tag}`."
        self.doc = docstring(about)
        described = names.describe(tags.get(group.tag or "", ir.NO_DOC))
        self.class_doc = docstring(described or about, INDENT)
        self.model_modules = sorted(types.modules.items(), key=lambda each: natural_order(each[0]))
        self.standard_imports = types.standard_imports()


def _status(response: ir.Response) -> str:
    return "default" if response.status == "default" else response.status.upper()


def _successes(operation: ir.Operation) -> list[str]:
    """`default` stands for a success only where no other does."""
    statuses = [*map(_status, operation.responses)]
    found = [each for each in statuses if each.startswith("2")]
    return found or [each for each in statuses if each == "default"]


def _request_bodies(operation: ir.Operation, protocol: ir.Protocol) -> list[Body]:
    """An optional body that can hold nothing is left out."""
    if operation.body is None:
        return []
    structs = [protocol.declaration(each.type) for each in operation.body.contents]
    if not operation.body.required and all(map(_holds_nothing, structs)):
        return []
    return contents.request_bodies(operation.body.contents, protocol)


def _holds_nothing(declared: ir.Declaration | None) -> bool:
    if not isinstance(declared, ir.Struct) or declared.fields:
        return False
    return declared.constraints.closed is not None and not declared.constraints.closed.patterns


def _response_bodies(operation: ir.Operation, protocol: ir.Protocol) -> dict[str, list[Body]]:
    found = {
        _status(it): contents.response_bodies(it.contents, protocol) for it in operation.responses
    }
    successes = _successes(operation)
    # Where no success describes a body, the document may just not say. Do not drop one.
    is_silent = not any(found[status] for status in successes)
    for status, bodies in found.items():
        if status in _WITHOUT_A_BODY or operation.method == "HEAD":
            bodies.clear()
        elif is_silent and status in successes:
            bodies.append(contents.ANYTHING)
    return found


def _labels(parameters: Sequence[TypedParameter], taken: Sequence[str]) -> list[str]:
    """A name that is taken gets the parameter's location behind it, as in `id_query`."""
    wanted = []
    spellings = {name: None for name in taken}
    for parameter, field in parameters:
        name = field.rename or parameter.name
        if _ARGUMENTS.spell(name) in spellings:
            name = f"{name} {parameter.location}"
        spellings[_ARGUMENTS.spell(name)] = None
        wanted.append(name)
    return _ARGUMENTS.each(wanted, taken)


def _declaration(label: str, typed: TypedParameter, types: Annotations) -> str:
    parameter, field = typed
    if not parameter.required:
        return f"{label}: {types.of(field.type, 'None', constraints=field.constraints)} = None"
    declaration = f"{label}: {types.of(field.type, constraints=field.constraints)}"
    return f"{declaration} = {literal(field.fixed.value)}" if field.fixed else declaration


def _one_of(media_types: Sequence[str], types: Annotations, *, is_optional: bool) -> str:
    """An annotation, with its default if it is optional. It is empty if there is no choice."""
    if not media_types:
        return ""
    choices = types.any_of(map(ir.Literal, media_types))
    return f"{choices} | None = None" if is_optional else choices
