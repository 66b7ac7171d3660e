"""The view of the file that tabulates methods, error codes and actions."""

from collections.abc import Iterable

from ahpgen import ir
from ahpgen.targets.go.declarations import Declarations
from ahpgen.targets.go.names import Names, mixed_caps
from ahpgen.targets.go.syntax import columns, constant, listed, quote


class Tables(Declarations):
    def __init__(self, names: Names) -> None:
        super().__init__(names)
        constants: dict[str, tuple[str, list[str]]] = {}
        self.method_maps = []
        for table in names.method_tables:
            rows = []
            for label, it in table.methods:
                constants.setdefault(label, (names.doc(it, "\t"), [label, f"= {quote(it.name)}"]))
                params = self._type_of(it.params, label + "Params")
                rows.append([label, params, self._type_of(it.result, label + "Result")])
            note = f"{table.name} holds methods that the {table.source.sender} sends."
            doc = names.doc(table.source, note=note)
            self.method_maps.append({"name": table.name, "doc": doc, "rows": _rows(rows)})
            for each in table.sets:
                doc = f"// {each.name} lists t{each.about[1:]}"
                items = each.spelled("", quote)
                self.values.append(f"{doc}\nvar {each.name} = {listed('[]string{', items, '}')}")
        self.method_names = columns([*constants.values()])
        errors = names.protocol.error_codes
        actions = names.protocol.actions
        self.error_codes = errors and _rows(
            [str(it.code), quote(it.name), self._type_of(it.data, f"Error{mixed_caps(it.name)}")]
            for it in errors
        )
        facts: list[list[ir.Scalar]] = [
            [it.tag, it.client_dispatchable, it.since or ""] for it in actions
        ]
        self.actions = actions and _rows([*map(constant, row)] for row in facts)
        if self.method_maps or errors:
            self.imports.add("reflect")

    def _type_of(self, type_: ir.Type | None, hint: str) -> str:
        return f"reflect.TypeFor[{self._type(type_, hint, tagged=False)}]()" if type_ else "nil"


def _rows(rows: Iterable[Iterable[str]]) -> str:
    return listed("{", [f"{{{', '.join(row)}}}" for row in rows], "}")
