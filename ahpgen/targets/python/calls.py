"""The view of the module that gives each request of a method map a typed async method."""

import re
import textwrap

from ahpgen import ir
from ahpgen.backend.comments import doc_of
from ahpgen.backend.python.syntax import INDENT, LINE_LENGTH, docstring
from ahpgen.backend.tables import MethodTable
from ahpgen.targets.python.annotations import Annotations
from ahpgen.targets.python.imports import import_lines
from ahpgen.targets.python.models import Variable, field_variable
from ahpgen.targets.python.names import Names

_BODY = INDENT * 2
_WRAPPER = textwrap.TextWrapper(
    LINE_LENGTH - len(_BODY), INDENT, _BODY, break_long_words=False, break_on_hyphens=False
)


class Call:
    def __init__(self, name: str, method: ir.Method, types: Annotations) -> None:
        self.name, self.wire_name, self.parameters, variables = name, method.name, [], []
        self.model, arguments = "", []
        """The class that `fields` are passed to. Empty when the params are given whole."""
        if struct := _spread_params(method, types.names.protocol):
            self.model, labels = types.of(ir.Ref(struct.name)), types.names.fields(struct.name)
            given = sorted(struct.stored, key=lambda each: not each.required)
            variables = [field_variable(labels[each.name], each, types) for each in given]
            extras = types.of(ir.MapOf(ir.Primitive.ANY), "None")
            variables.append(Variable("extra_fields", extras, "None", ""))
            self.parameters = ["*", *(each.declaration for each in variables)]
            arguments = [(labels[each.name], types.names.describe(doc_of(each))) for each in given]
        elif method.params and method.params_required:
            self.parameters = [f"params: {types.of(method.params)}", "/"]
        elif method.params:
            self.parameters = [f"params: {types.of(method.params, 'None')} = None", "/"]
        self.fields = [each.name for each in variables]
        self.doc = _doc(method, arguments, types.names)

        result = types.of(method.result or ir.Primitive.NULL)
        # A function that is declared never to return may have no return statement.
        self.result = "Any" if result == "Never" else result
        lines = [*self.parameters, f"_result: {self.result} = await self.request("]
        self.has_long_line = len(_BODY) + max(map(len, lines)) >= LINE_LENGTH
        """Black and ruff wrap a long annotation in different ways, so neither may touch it."""


class Sender:
    def __init__(self, name: str, table: MethodTable, types: Annotations) -> None:
        types.shadowed = {label for label, _ in table.methods}
        self.calls = [Call(label, method, types) for label, method in table.methods]
        about = f"The requests that the {table.source.sender} sends."
        self.doc = docstring(types.names.describe(table.source.doc) or about, INDENT)
        self.name, self.table = name, table.name


class CallsModule:
    def __init__(self, names: Names) -> None:
        types = Annotations(names, "calls")
        self.senders = [Sender(name, table, types) for name, table in names.senders]
        written = [x for s in self.senders for c in s.calls for x in (*c.parameters, c.result)]
        used = set(re.findall(r"\w+", " ".join(written)))
        types.standard["typing"] = {"Any", *(types.standard["typing"] & used)}
        types.for_checkers["._runtime"] = {"WireMethod", *({"UNSET", "Unset"} & used)}
        types.for_checkers[".tables"] = {each.table for each in self.senders}
        self.standard_imports = ["import abc", *types.standard_imports()]
        self.imports = import_lines(types.for_checkers)


def _spread_params(method: ir.Method, protocol: ir.Protocol) -> ir.Struct | None:
    """Keyword arguments cannot say "no params at all" once one of them is required."""
    struct = protocol.declaration(method.params) if method.params else None
    if method.either_form and isinstance(struct, ir.Union):
        struct = protocol.declaration(struct.members[0])
    if not isinstance(struct, ir.Struct):
        return None
    return struct if method.params_required or not any(f.required for f in struct.stored) else None


def _doc(method: ir.Method, arguments: list[tuple[str, str]], names: Names) -> str:
    notes = (names.describe(ir.Doc(f"{each.error or ''} {each.when}")) for each in method.throws)
    sections = {"Args": arguments, "Errors": [note.partition(" ")[::2] for note in notes]}
    paragraphs = [names.describe(method.doc) or f"Send `{method.name}`."]
    for title, entries in sections.items():
        if lines := [" ".join(f"{name}: {text}".split()) for name, text in entries if text]:
            paragraphs.append("\n".join([f"{title}:", *map(_WRAPPER.fill, lines)]))
    return docstring("\n\n".join(paragraphs), _BODY)
