"""The view of the module that gives each request of a method map a typed async method."""

import re
import textwrap
from typing import NamedTuple

from ahpgen import ir
from ahpgen.targets.python import syntax
from ahpgen.targets.python.annotations import Annotations
from ahpgen.targets.python.models import Variable, field_parameter
from ahpgen.targets.python.names import Names
from ahpgen.targets.python.syntax import docstring

_INDENT = 8


class Call(NamedTuple):
    name: str
    wire_name: str
    doc: str
    parameters: list[str]
    model: str
    """The class that `fields` are passed to. Empty when the params are given whole."""
    fields: list[str]
    result: str
    has_long_line: bool
    """Black and ruff wrap a long annotation in different ways, so neither may touch it."""


class Sender(NamedTuple):
    name: str
    table: str
    doc: str
    calls: list[Call]


class CallsModule(NamedTuple):
    senders: list[Sender]
    standard_imports: list[str]
    imports: list[str]


def calls_module(names: Names) -> CallsModule | None:
    types = Annotations(names, "calls")
    senders = []
    for name, table in names.senders:
        types.shadowed = {label for label, _ in table.methods}
        calls = [_call(label, method, names, types) for label, method in table.methods]
        source = table.source
        doc = names.describe(source.doc) or f"The requests that the {source.sender} sends."
        senders.append(Sender(name, table.name, docstring(doc, 4), calls))
    if not senders:
        return None

    written = [text for s in senders for c in s.calls for text in (*c.parameters, c.result)]
    used = set(re.findall(r"\w+", " ".join(written)))
    typing = {"Any", *(types.standard["typing"] & used)}
    imports = {
        **types.for_checkers,
        "._runtime": {"WireMethod", *({"UNSET", "Unset"} & used)},
        ".tables": {sender.table for sender in senders},
    }
    builtins = ["import builtins"] if types.needs_builtins else []
    standard = ["import abc", *builtins, *syntax.import_lines({"typing": typing})]
    return CallsModule(senders, standard, syntax.import_lines(imports))


def _call(name: str, method: ir.Method, names: Names, types: Annotations) -> Call:
    model, fields, arguments = "", [], []
    struct = names.protocol.declaration(method.params) if method.params else None
    if method.either_form and isinstance(struct, ir.Union):
        struct = names.protocol.declaration(struct.members[0])
    if isinstance(struct, ir.Struct) and _can_spread(struct, method):
        model = types.of(ir.Ref(struct.name))
        attributes = names.fields(struct.name)
        given = [each for each in struct.fields if not each.fixed]
        given.sort(key=lambda each: not each.required)
        variables = [field_parameter(attributes[each.name], each, types) for each in given]
        extras = types.of(ir.MapOf(ir.Primitive.ANY), "None")
        variables.append(Variable("extra_fields", extras, "None", ""))
        parameters = ["*", *(variable.declaration for variable in variables)]
        fields = [variable.name for variable in variables]
        arguments = [(attributes[each.name], names.describe(each.doc)) for each in given]
    elif method.params is None:
        parameters = []
    elif method.params_required:
        parameters = [f"params: {types.of(method.params)}", "/"]
    else:
        parameters = [f"params: {types.of(method.params, 'None')} = None", "/"]

    result = types.of(method.result or ir.Primitive.NULL)
    # A function that is declared never to return may have no return statement.
    result = "Any" if result == "Never" else result
    longest = max(map(len, [*parameters, f"_result: {result} = await self.request("]))
    doc = _doc(method, arguments, names)
    has_long_line = _INDENT + longest >= syntax.LINE_LENGTH
    return Call(name, method.name, doc, parameters, model, fields, result, has_long_line)


def _can_spread(struct: ir.Struct, method: ir.Method) -> bool:
    """Keyword arguments cannot say "no params at all" once one of them is required."""
    return method.params_required or not any(f.required and not f.fixed for f in struct.fields)


def _doc(method: ir.Method, arguments: list[tuple[str, str]], names: Names) -> str:
    notes = (names.describe(ir.Doc(f"{each.error or ''} {each.when}")) for each in method.throws)
    sections = {"Args": arguments, "Errors": [note.partition(" ")[::2] for note in notes]}
    paragraphs = [names.describe(method.doc) or f"Send `{method.name}`."]
    for title, entries in sections.items():
        if lines := [_entry(name, text) for name, text in entries if text]:
            paragraphs.append("\n".join([f"{title}:", *lines]))
    return docstring("\n\n".join(paragraphs), _INDENT)


def _entry(name: str, text: str) -> str:
    return textwrap.fill(
        " ".join(f"{name}: {text}".split()),
        syntax.LINE_LENGTH - _INDENT,
        initial_indent=" " * 4,
        subsequent_indent=" " * 8,
        break_long_words=False,
        break_on_hyphens=False,
    )
