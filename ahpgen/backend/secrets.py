"""The rule for secrets as a language's source, for a runtime to apply to undeclared keys."""

from collections.abc import Callable, Iterable, Sequence

from ahpgen import ir
from ahpgen.graphs import closure

_WIDTH = 90


def secret_tables(
    protocol: ir.Protocol, literal: Callable[[str], str], indent: str = "    ", outer: str = ""
) -> dict[str, str]:
    """The items of each table, by the placeholder that stands for them in a runtime file.

    `outer` is the indentation of the line that a table starts on.
    """
    tables = {
        '"{secret keys}"': protocol.secrets.keys,
        '"{secret parts}"': protocol.secrets.parts,
        '"{public endings}"': protocol.secrets.public_endings,
    }
    return {
        placeholder: _rows([literal(each) for each in texts], outer + indent, outer)
        for placeholder, texts in tables.items()
    }


def _rows(items: Sequence[str], indent: str, outer: str) -> str:
    rows: list[str] = []
    for item in items:
        if rows and len(rows[-1]) + len(item) < _WIDTH:
            rows[-1] += f" {item},"
        else:
            rows.append(f"{indent}{item},")
    return "\n".join(["", *rows, outer]) if rows else ""


def holds_undeclared_keys(protocol: ir.Protocol, type_: ir.Type) -> bool:
    """Whether a value is, or contains, a map or raw JSON that no model will mask."""
    raw = (ir.Primitive.ANY, ir.Primitive.OBJECT)
    return any(isinstance(it, ir.MapOf) or it in raw for it in _parts(protocol, type_))


def holds_typed_map(protocol: ir.Protocol, type_: ir.Type) -> bool:
    """Whether a value is, or contains, a map of anything but raw JSON, which masks itself."""
    parts = _parts(protocol, type_)
    return any(isinstance(it, ir.MapOf) and it.value is not ir.Primitive.ANY for it in parts)


def _parts(protocol: ir.Protocol, type_: ir.Type) -> Iterable[ir.Type]:
    return closure([protocol.resolve(type_)], lambda it: map(protocol.resolve, ir.inner_types(it)))
