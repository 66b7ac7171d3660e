"""Names for fields and enum members whose own text makes a poor identifier."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from ahpgen import ir
from ahpgen.naming import snake_case
from ahpgen.passes.naming.declared import MAX_TITLE_WORDS, title_words

_SIGNED = re.compile(r"[+-]\d")
_SYMBOLS = {
    "+": "plus",
    "-": "minus",
    "#": "sharp",
    "$": "dollar",
    "@": "at",
    "*": "star",
    "!": "not",
    "<": "less",
    ">": "greater",
    "=": "equal",
    "~": "tilde",
    "%": "percent",
}
# Inside a name, a hyphen only parts words.
_SYMBOL = re.compile(r"^-|[+#$@*!<>=~%]")


def name_parts(declared: ir.Declaration, titles: Mapping[object, str]) -> Iterator[tuple[str, str]]:
    """Symbols are spelled out where they are all that tells a name from another, or a sign."""
    wanted: dict[str, str] = {}
    if isinstance(declared, ir.Struct):
        names = [each.name for each in declared.fields]
    elif isinstance(declared, ir.Enum):
        names = [each.name for each in declared.members]
        for each in declared.members:
            words = title_words(title) if (title := titles.get(each.value)) else []
            if 0 < len(words) <= MAX_TITLE_WORDS:
                wanted[each.name] = snake_case(" ".join(words))
    else:
        return
    if not wanted and not any(map(_SYMBOL.search, names)):
        return
    uses = Counter(map(snake_case, names))
    for name in filter(_SYMBOL.search, names):
        if _SIGNED.match(name) or uses[snake_case(name)] > 1:
            spelled = _SYMBOL.sub(lambda found: f" {_SYMBOLS[found[0]]} ", name)
            wanted.setdefault(name, snake_case(re.sub(r"(?<= )1$", "one", spelled)))
    after = Counter(wanted.get(name) or snake_case(name) for name in names)
    yield from ((name, new) for name, new in wanted.items() if after[new] == 1)
