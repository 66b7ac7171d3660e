"""Typed methods that send a message, and the module that has one for each request of a map."""

from collections.abc import Iterable

from ahpgen import ir
from ahpgen.backend.comments import doc_of
from ahpgen.backend.python.syntax import INDENT, LINE_LENGTH, docstring, docstring_entry, literal
from ahpgen.backend.tables import MethodTable
from ahpgen.backend.templating import Templates
from ahpgen.targets.python.annotations import Annotations
from ahpgen.targets.python.extension import Extension
from ahpgen.targets.python.imports import import_lines
from ahpgen.targets.python.models import Variable, field_variable
from ahpgen.targets.python.names import Names

_BODY = INDENT * 2


def extension(names: Names, templates: Templates) -> Extension | None:
    if not names.senders:
        return None
    return Extension({"calls.py": templates.render("calls.py.j2", module=CallsModule(names))})


class Call:
    def __init__(self, name: str, method: ir.Method, types: Annotations, descriptor: str) -> None:
        """`descriptor` is the expression of its `WireMethod`."""
        names = types.names
        self.name = name
        self.descriptor = descriptor
        self.verb = "request" if method.result else "notify"
        self.parameters: list[str] = []
        self.fields: list[str] = []
        self.constructor = ""
        """What `fields` are passed to. Empty when the params are given whole."""
        self.uses_unset = False

        arguments = []
        if struct := _spread_params(method, names.protocol):
            arguments = self._spread(struct, types)
            self.constructor = types.of(ir.Ref(struct.name))
        elif method.params and method.params_required:
            self.parameters = [f"params: {types.of(method.params)}", "/"]
        elif method.params:
            self.parameters = [f"params: {types.of(method.params, 'None')} = None", "/"]
        self.doc = method_doc(method, f"Send `{method.name}`.", arguments, names)

        result = method.result or ir.Primitive.NULL
        self.returns = names.protocol.resolve(result) is not ir.Primitive.NULL
        if not names.protocol.kinds(result):
            # A function that is declared never to return may have no return statement.
            result = ir.Primitive.ANY
        self.result = types.of(result if self.returns else ir.Primitive.NULL)
        lines = [*self.parameters, f"_result: {self.result} = await self.request("]
        self.has_long_line = is_too_long(lines)

    def _spread(self, struct: ir.Struct, types: Annotations) -> list[tuple[str, str]]:
        """Make a keyword parameter of each field. Gives their names and descriptions."""
        labels = types.names.fields(struct.name)
        given = sorted(struct.stored, key=lambda each: not each.required)
        variables = [field_variable(labels[each.name], each, types) for each in given]
        extras = types.of(ir.MapOf(ir.Primitive.ANY), "None")
        variables.append(Variable("extra_fields", extras, "None", ""))
        self.parameters = ["*", *(each.declaration for each in variables)]
        self.fields = [each.name for each in variables]
        self.uses_unset = any(each.presence is ir.Presence.THREE_STATE for each in given)
        return [(labels[each.name], types.names.describe(doc_of(each))) for each in given]


class Sender:
    def __init__(self, name: str, table: MethodTable, types: Annotations) -> None:
        self.name = name
        self.table = table.name
        about = f"The requests that the {table.source.sender} sends."
        self.doc = docstring(types.names.describe(table.source.doc) or about, INDENT)
        types.shadow(label for label, _ in table.methods)
        self.calls = [
            Call(label, method, types, f"{table.name}[{literal(method.name)}]")
            for label, method in table.methods
        ]


class CallsModule:
    def __init__(self, names: Names) -> None:
        types = Annotations(names, "calls")
        self.senders = [Sender(name, table, types) for name, table in names.senders]
        types.typing("Any")
        types.for_checkers["._runtime"].add("WireMethod")
        if any(call.uses_unset for sender in self.senders for call in sender.calls):
            types.for_checkers["._runtime"] |= {"UNSET", "Unset"}
        types.for_checkers[".tables"] = {each.table for each in self.senders}
        self.standard_imports = ["import abc", *types.standard_imports()]
        self.imports = import_lines(all_imports(types))


def all_imports(types: Annotations) -> dict[str, set[str]]:
    """The types that a module's annotations name."""
    modules = types.for_checkers.keys() | types.for_runtime.keys()
    return {each: types.for_checkers[each] | types.for_runtime[each] for each in modules}


def is_too_long(lines: Iterable[str]) -> bool:
    """Black and ruff wrap a long annotation in different ways, so neither may touch it."""
    return len(_BODY) + max(map(len, lines)) >= LINE_LENGTH


def _spread_params(method: ir.Method, protocol: ir.Protocol) -> ir.Struct | None:
    """Keyword arguments cannot say "no params at all" once one of them is required."""
    struct = protocol.params_by_name(method)
    if struct and not method.params_required and any(each.required for each in struct.stored):
        return None
    return struct


def method_doc(
    method: ir.Method, fallback: str, arguments: list[tuple[str, str]], names: Names
) -> str:
    notes = (names.describe(ir.Doc(f"{each.error or ''} {each.when}")) for each in method.throws)
    sections = {"Args": arguments, "Errors": [note.partition(" ")[::2] for note in notes]}
    paragraphs = [names.describe(method.doc) or fallback]
    for title, entries in sections.items():
        if lines := [docstring_entry(name, text) for name, text in entries if text]:
            paragraphs.append("\n".join([f"{title}:", *lines]))
    return docstring("\n\n".join(paragraphs), _BODY)
