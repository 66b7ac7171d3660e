"""Go literals and columns, spelled as gofmt leaves them."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby

from ahpgen.backend.comments import visible
from ahpgen.backend.language import INT64, bracketed
from ahpgen.ir import Scalar

_INT32 = range(-(2**31), 2**31)
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\t": r"\t", "`": r"\x60"})
# gofmt keeps a function on one line only if its header is no longer than this, in bytes.
_ONE_LINE_HEADER = 99


@cache
def quote(text: str) -> str:
    """A string literal. It holds no backquote, so it can also go inside a raw one."""
    return f'"{visible(text.translate(_ESCAPES), _escape)}"'


def _escape(char: str) -> str:
    return "".join(f"\\x{byte:02x}" for byte in char.encode(errors="surrogatepass"))


def constant(value: Scalar) -> str:
    return quote(value) if isinstance(value, str) else json.dumps(value)


def boxed(value: Scalar) -> str:
    """A literal passed as `any`, where a bare integer is an `int` and may have only 32 bits."""
    if type(value) is int and value not in _INT32:
        return f"int64({value})" if value in INT64 else f'bigInteger("{value}")'
    return constant(value)


def struct_tag(entries: Mapping[str, str]) -> str:
    pairs = " ".join(f"{key}:{quote(value)}" for key, value in entries.items())
    return pairs and f"`{pairs}`"


def empty_function(header: str) -> str:
    return header + (" {}" if len(header.encode()) <= _ONE_LINE_HEADER else " {\n}")


def listed(opening: str, items: Sequence[str], closing: str) -> str:
    """Items between brackets, one to a line."""
    return bracketed(opening, items, closing, 0, "\t")


def call(function: str, arguments: Sequence[str]) -> str:
    return bracketed(f"{function}(", arguments, ")", 71, "\t")


def columns(rows: Sequence[tuple[str, Sequence[str]]]) -> str:
    """The lines of a block, from each one's comment and cells. A comment restarts the columns."""
    runs: list[tuple[str, list[Sequence[str]]]] = []
    for comment, cells in rows:
        if comment or not runs:
            runs.append((comment, []))
        runs[-1][1].append(cells)
    return "".join(doc + "".join(f"\t{line}\n" for line in _aligned(run)) for doc, run in runs)


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    if len(rows) == 1:
        return [" ".join(rows[0])]
    lines = []
    for continues, group in groupby(rows, key=lambda cells: len(cells) > 1):
        block = list(group)
        if not continues:
            lines += [cells[0] for cells in block]
            continue
        width = max(len(cells[0]) for cells in block)
        tails = _aligned([cells[1:] for cells in block])
        lines += [f"{cells[0]:<{width}} {tail}" for cells, tail in zip(block, tails, strict=True)]
    return lines
