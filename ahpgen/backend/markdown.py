"""GitHub's Markdown: text that stays text, and the anchors of headings."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence

from ahpgen.ir import Json

_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# The last two would start a link of GitHub's making, which can swallow an escape that follows.
_MARKUP = re.compile(
    r"[\\`*\[\]~$<]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE
)
_BLOCK_START = re.compile(r"^\d+(?=[.)])|^(?=[#>+=:|-])")
_ENTITIES = {"<": "&lt;", "&": "&amp;"}
_WORD_CATEGORIES = ("L", "M", "Nd", "Nl", "Pc")


def visible(raw: str) -> str:
    """Spell out the characters that cannot be shown or held in XML, or that reorder text."""
    return _INVISIBLE.sub(lambda found: f"\\u{ord(found[0]):04x}", raw)


def text(raw: str) -> str:
    """Plain text, for anywhere in a line but its start."""
    one_line = visible(raw).replace("\n", " ")
    return _MARKUP.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), one_line)


def paragraph(line: str) -> str:
    """Keep a line from being read as a heading, a list, a quote or a rule."""
    return _BLOCK_START.sub(r"\g<0>\\", line.strip(), count=1)


def code(raw: str) -> str:
    if not raw.strip():
        raw = json.dumps(raw)
    raw = visible(raw).replace("\n", "\\n").replace("\t", "\\t")
    ticks = _ticks(raw, 1)
    pad = " " if {raw[0], raw[-1]} & {"`", " "} else ""
    return f"{ticks}{pad}{raw}{pad}{ticks}"


def fenced(raw: str, language: str = "") -> str:
    ticks = _ticks(raw, 3)
    return f"{ticks}{language}\n{visible(raw)}\n{ticks}"


def _ticks(raw: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", raw))])


def json_text(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of cells that are Markdown already. A column with nothing in it is left out."""
    body = list(rows)
    kept = [index for index in range(len(headings)) if any(row[index] for row in body)]
    lines = (
        "| " + " | ".join(row[index].replace("|", "\\|") for index in kept) + " |"
        for row in (headings, ["---"] * len(headings), *body)
    )
    return "\n".join(lines) if kept else ""


def slug(heading: str) -> str:
    """GitHub's anchor for a heading that shows this text, before repeats are numbered."""
    return "".join(
        char
        for char in heading.lower().replace(" ", "-")
        if char == "-" or unicodedata.category(char).startswith(_WORD_CATEGORIES)
    )


class Anchors:
    """The anchors of one page. Give it every heading, in order."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def add(self, heading: str) -> str:
        anchor = stem = slug(heading)
        while anchor in self._repeats:
            self._repeats[stem] += 1
            anchor = f"{stem}-{self._repeats[stem]}"
        self._repeats[anchor] = 0
        return anchor
