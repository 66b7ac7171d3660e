"""What a language tells the back end about itself: how it names things, and what it can hold."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ahpgen.ir import Json, Primitive, Scalar
from ahpgen.naming import Scope

INT64 = range(-(2**63), 2**63)
UINT64 = range(2**64)


@dataclass(frozen=True)
class Naming:
    """How one kind of thing gets its identifier."""

    spell: Callable[[str], str]
    reserved: str = ""
    """The words that it cannot be, with white space between."""
    suffix: str = "_"
    """What the loser of a clash takes. If that is taken too, a number follows."""
    separator: str = "_"
    """What goes before that number, where the suffix is `_`."""
    escape: Callable[[str], str] = str
    """Quotes a keyword, once clashes are decided."""
    ignore_case: bool = False
    """A name that changed in case alone counts as unchanged."""
    top_level: bool = False
    """It shares the namespace of the types."""

    def assign(
        self, originals: Sequence[str], scope: Scope, chosen: Container[int] = ()
    ) -> list[str]:
        """Name each original. This is the one rule for a clash.

        A name goes to the one that the user `chosen` it for, then to one that needed no change,
        then to the first in the source.
        """
        wanted = [self.spell(each) for each in originals]
        if scope.claim_together(wanted):
            return [*map(self.escape, wanted)]
        like = str.lower if self.ignore_case else str
        places = range(len(wanted))
        order = sorted(
            places, key=lambda i: (i not in chosen, like(wanted[i]) != like(originals[i]))
        )
        names = {i: scope.claim(wanted[i]) for i in order if scope.is_free(wanted[i])}
        separator = self.separator if self.suffix == "_" else ""
        for i in order:
            if i not in names:
                names[i] = scope.claim(wanted[i] + self.suffix, separator=separator)
        return [self.escape(names[i]) for i in places]

    def each(self, originals: Sequence[str], taken: Iterable[str] = ()) -> list[str]:
        """Name things that have a namespace to themselves."""
        return self.assign(originals, Scope([*self.reserved.split(), *taken]))


@dataclass(frozen=True, kw_only=True)
class Language:
    """Where a `Naming` is `None`, the language gives such things no identifier."""

    name: str
    literal: Callable[[Any], str]
    comment: Callable[[str, str], str]
    """Markdown as a doc comment at an indentation, or nothing if there is no text."""
    files: Naming
    types: Naming
    constants: Naming | None = None
    fields: Naming | None = None
    members: Naming | None = None
    variants: Naming | None = None
    method_maps: Naming | None = None
    methods: Naming | None = None
    method_sets: Naming | None = None
    constants_in: str = ""
    """The type that holds the constants, if they cannot stand alone."""
    path_separator: str = "."
    has_modules: bool = False
    """Code imports a name from its file, so moving it to another one breaks that code."""
    names_unknown_variants: bool = False
    """Each open union has a type of its own for its unknown variant."""
    stores_tags: bool = True
    """A field that can have only one value still has a name."""
    types_are_files: bool = False
    """Two types may not differ in case alone."""

    integers: tuple[str, range] | None = None
    """The type that holds an enum's value, and its range."""
    flags: tuple[str, range] | None = None
    """The same for a bitset."""
    holds_large_literals: bool = True
    holds_half_surrogates: bool = True
    most_members: int | None = None


def primitive_of(value: Scalar) -> Primitive:
    """The type that holds a literal, in a language whose integers have 64 bits."""
    if isinstance(value, str | bool):
        return Primitive.STRING if isinstance(value, str) else Primitive.BOOLEAN
    return Primitive.INTEGER if isinstance(value, int) and value in INT64 else Primitive.NUMBER


def scalars_of_one_type(value: Json, only: type = object) -> list[Scalar]:
    """The items of such a list, and none for any other value or for a type other than `only`."""
    items = value if isinstance(value, list) and len({*map(type, value)}) == 1 else []
    return [each for each in items if isinstance(each, Scalar) and isinstance(each, only)]


def hanging(text: str, indent: str = "    ") -> str:
    """Indent every line but the first."""
    return text.replace("\n", "\n" + indent)


def bracketed(opening: str, items: Sequence[str], closing: str, room: int, indent: str) -> str:
    """Items on one line if they fit in `room`, or else one to a line."""
    line = ", ".join(items)
    if len(line) <= max(room, 0) and "\n" not in line:
        return opening + line + closing
    return hanging(opening + "".join(f"\n{item}," for item in items), indent) + f"\n{closing}"
