"""Links from one page to the rest of the reference, and type expressions spelt with them."""

import re
from typing import assert_never

from ahpgen import ir
from ahpgen.backend.markdown import code, json_text, text
from ahpgen.targets.docs.outline import Entry
from ahpgen.targets.docs.prose import Prose
from ahpgen.targets.docs.reference import Reference


class Links:
    def __init__(self, reference: Reference, file: str) -> None:
        self.protocol = reference.protocol
        self.reference = reference
        self._file = file
        self.prose = Prose(self.find)

    def address(self, entry: Entry) -> str:
        return f"{'' if entry.page.file == self._file else entry.page.file}#{entry.anchor}"

    def to_entry(self, entry: Entry) -> str:
        label = text if isinstance(entry.subject, ir.NamedType) else code
        return f"[{label(entry.title)}]({self.address(entry)})"

    def to_type(self, name: str, label: str = "") -> str:
        return f"[{label or text(name)}]({self.address(self.reference.of_type[name])})"

    def find(self, name: str) -> str | None:
        """The address for a `{@link}`. A field or a member leads to the type that has it."""
        while name:
            if declared := self.protocol.find(name):
                return self.address(self.reference.of_type[declared.name])
            if entry := self.reference.by_title.get(name):
                return self.address(entry)
            name = owner[1] if (owner := re.fullmatch(r"(.+)[.#][\w$]+", name)) else ""
        return None

    def spell(self, type_: ir.Type) -> str:
        match type_:
            case ir.Primitive():
                return "integer" if type_ is ir.Primitive.NOMINAL_INTEGER else type_.value
            case ir.Literal(value, enum):
                shown = code(json_text(value))
                return self.to_type(enum, shown) if enum else shown
            case ir.Ref(name):
                return self.to_type(name, self._written_out(self.protocol.types[name]))
            case ir.EnumSubset(enum, values):
                return " | ".join(self.spell(ir.Literal(value, enum)) for value in values)
            case ir.ArrayOf(item):
                return f"{self._grouped(item)}\\[\\]"
            case ir.MapOf(value, keyed) if keyed:
                rules = (f"{self._grouped(it.type)} under {code(it.written)}" for it in keyed)
                return f"{self.spell(ir.MapOf(value))} with {', '.join(rules)}"
            case ir.MapOf(ir.Primitive.ANY):
                return "object"
            case ir.MapOf(value):
                return f"map of {self._grouped(value)}"
            case ir.TupleOf(items, required, rest, middle, last):
                parts = [*map(self.spell, items[:required])]
                parts += (f"{self.spell(item)}?" for item in items[required:])
                parts += [f"...{self.spell(ir.ArrayOf(middle or rest))}"] if rest else []
                parts += map(self.spell, last)
                return f"\\[{', '.join(parts)}\\]"
            case ir.Nullable(inner):
                return f"{self.spell(inner)} | null"
            case _:
                assert_never(type_)

    def _written_out(self, declared: ir.Declaration) -> str:
        """`string | integer` says more than the name that an inline union was given."""
        if not (declared.synthetic and isinstance(declared, ir.Union)):
            return ""
        is_plain = all(isinstance(each, ir.Primitive) for each in declared.members)
        return " | ".join(map(self.spell, declared.members)) if is_plain else ""

    def _grouped(self, type_: ir.Type) -> str:
        loose = isinstance(type_, ir.Nullable | ir.MapOf | ir.EnumSubset)
        if isinstance(type_, ir.Ref):
            loose = bool(self._written_out(self.protocol.types[type_.name]))
        return f"({self.spell(type_)})" if loose else self.spell(type_)
