"""The view of constants, and of the tables of methods, error codes and actions."""

from ahpgen import ir
from ahpgen.targets.go import syntax
from ahpgen.targets.go.declarations import Declarations
from ahpgen.targets.go.names import Names, mixed_caps
from ahpgen.targets.go.syntax import listed, quote


def constant(source: ir.Constant, names: Names, imports: set[str]) -> str:
    name, doc, value = names.constants[source.name], names.doc(source), source.value
    if isinstance(value, str | int | float):
        return f"{doc}const {name} = {syntax.constant(value)}"
    if isinstance(value, list) and value and all(isinstance(each, str) for each in value):
        return f"{doc}var {name} = []string{{{', '.join(quote(str(each)) for each in value)}}}"
    imports.add("encoding/json")
    return f"{doc}var {name} = json.RawMessage({syntax.raw_json(value)})"


def tables(names: Names, inline: Declarations) -> dict[str, object]:
    """The context of the tables' template. Types that have no name yet are added to `inline`."""
    protocol = names.protocol

    def type_of(type_: ir.Type | None, hint: str) -> str:
        return f"reflect.TypeFor[{inline.standalone(type_, hint)}]()" if type_ else "nil"

    constants: dict[str, tuple[str, list[str]]] = {}
    method_maps, values = [], []
    for table in names.method_tables:
        rows = []
        for label, method in table.methods:
            cells = [label, f"= {quote(method.name)}"]
            constants.setdefault(label, (names.doc(method, "\t"), cells))
            params = type_of(method.params, label + "Params")
            rows.append(f"{label}, {params}, {type_of(method.result, label + 'Result')}")
        note = f"{table.name} holds methods that the {table.source.sender} sends."
        doc = names.doc(table.source, note=note)
        method_maps.append({"name": table.name, "doc": doc, "rows": _rows(rows)})
        for each in table.sets:
            items = listed("{", [quote(name) for (name,) in each.rows], "}")
            values.append(
                f"// {each.name} lists t{each.about[1:]}\nvar {each.name} = []string{items}"
            )

    errors = [
        f"{each.code}, {quote(each.name)}, {type_of(each.data, f'Error{mixed_caps(each.name)}')}"
        for each in protocol.error_codes
    ]
    actions = [
        f"{quote(each.tag)}, {syntax.constant(each.client_dispatchable)}, {quote(each.since or '')}"
        for each in protocol.actions
    ]
    if method_maps or errors:
        inline.imports.add("reflect")
    return {
        "method_names": syntax.columns([*constants.values()]),
        "values": values,
        "method_maps": method_maps,
        "error_codes": errors and _rows(errors),
        "actions": actions and _rows(actions),
    }


def _rows(rows: list[str]) -> str:
    return listed("{", [f"{{{row}}}" for row in rows], "}")
