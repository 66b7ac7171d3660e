"""The view of constants, and of the tables of methods, error codes and actions."""

from ahpgen import ir
from ahpgen.targets.go import syntax
from ahpgen.targets.go.declarations import Declarations
from ahpgen.targets.go.names import Names, mixed_caps
from ahpgen.targets.go.syntax import listed, quote


def constant(name: str, source: ir.Constant, names: Names, imports: set[str]) -> str:
    doc, value = names.comment(source.doc), source.value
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

    constants: dict[str, str] = {}
    name_rows, method_maps = [], []
    for name, table in zip(names.method_maps, protocol.method_maps, strict=True):
        rows = []
        for method in table.methods:
            if method.name not in constants:
                constants[method.name] = names.claim("Method" + mixed_caps(method.name))
                cells = [constants[method.name], f"= {quote(method.name)}"]
                name_rows.append((names.comment(method.doc, indent="\t"), cells))
            label = constants[method.name]
            params = type_of(method.params, label + "Params")
            rows.append(f"{label}, {params}, {type_of(method.result, label + 'Result')}")
        doc = names.comment(table.doc, f"{name} holds methods that the {table.sender} sends.")
        method_maps.append({"name": name, "doc": doc, "rows": _rows(rows)})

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
        "method_names": syntax.columns(name_rows),
        "method_maps": method_maps,
        "error_codes": errors and _rows(errors),
        "actions": actions and _rows(actions),
    }


def _rows(rows: list[str]) -> str:
    return listed("{", [f"{{{row}}}" for row in rows], "}")
