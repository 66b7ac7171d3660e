"""The config's `rename`."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ahpgen import ir
from ahpgen.diagnostics import Report
from ahpgen.naming import Scope, constant_case, pascal_case
from ahpgen.options import ReadOptions
from ahpgen.passes.names import Origin
from ahpgen.passes.renames.apply import Renames
from ahpgen.wording import did_you_mean


class _Entry(NamedTuple):
    key: str
    name: str


def add_configured(
    renames: Renames,
    protocol: ir.Protocol,
    origins: Mapping[str, Origin],
    options: ReadOptions,
    report: Report,
) -> None:
    if options.rename:
        _Renamer(renames, protocol, origins, options, report).run()


class _Renamer:
    def __init__(
        self,
        renames: Renames,
        protocol: ir.Protocol,
        origins: Mapping[str, Origin],
        options: ReadOptions,
        report: Report,
    ) -> None:
        self._renames = renames
        self._protocol = protocol
        self._origins = origins
        self._options = options
        self._report = report
        self._before = {old: renames.name(old) for old in protocol.types if renames.keeps(old)}
        self._pins: dict[str, _Entry] = {}
        self._matched: set[str] = set()
        self._spellings: dict[str, str] = {}
        """The default name of the type that each spelling means. The first meaning stays."""

    def run(self) -> None:
        entries = self._options.rename
        for key, name in entries.items():
            if not name.isidentifier():
                hint = "Write letters, digits and underscores. Each language adds its own casing."
                self._error(key, f"`{name}` cannot be a name in code", hint)
        self._find_types()
        self._follow_parents()
        self._make_room()
        for old in self._before:
            self._spellings.setdefault(self._renames.name(old), old)
        self._find_parts()
        self._find_constants()
        for key in () if self._options.tags_may_miss else entries.keys() - self._matched:
            self._report.warning(
                f"`rename` names `{key}`, which is no type, field or enum member",
                self._options.places.get(("rename", key)),
                did_you_mean(key, self._known()) or "`ahpgen inspect` lists the names.",
            )

    def _error(self, key: str, message: str, hint: str) -> None:
        self._report.error(message, self._options.places.get(("rename", key)), hint)

    # Types

    def _find_types(self) -> None:
        """A type goes by its name in the output, in the source, or in a language's casing."""
        types, merged = self._protocol.types, self._renames.merged
        for spelling, meant in (
            *((name, old) for old, name in self._before.items()),
            *((name, old) for old, each in types.items() for name in (old, *each.source_names)),
            *((pascal_case(name), old) for old, name in self._before.items()),
        ):
            if (kept := merged.get(meant, meant)) in self._before:
                self._spellings.setdefault(spelling, kept)
        entries = self._options.rename
        # In an older revision, the type that `New: Old` pins is still the one called `Old`.
        earlier = {
            name for key, name in entries.items() if key not in self._spellings and "." not in key
        }
        for key in entries:
            if self._options.tags_may_miss and key in earlier:
                self._matched.add(key)
            elif key in self._spellings:
                self._pin(self._spellings[key], key)

    def _pin(self, old: str, key: str) -> None:
        self._matched.add(key)
        self._pins[old] = _Entry(key, self._options.rename[key])
        self._renames.types[old] = self._pins[old].name

    def _follow_parents(self) -> None:
        """An inline type is named after the type that holds it, whatever that is now called."""
        for old in sorted(self._before.keys() - self._pins.keys(), key=lambda n: (len(n), n)):
            name, parent = self._before[old], self._origins[old].parent
            while parent in self._origins and parent not in self._pins:
                parent = self._origins[parent].parent
            if parent not in self._pins:
                continue
            for prefix in (self._before[parent], pascal_case(self._before[parent])):
                if name.startswith(prefix):
                    followed = self._pins[parent].name + name.removeprefix(prefix)
                    self._renames.types[old] = followed
                    self._spellings.setdefault(followed, old)
                    if followed in self._options.rename.keys() - self._matched:
                        self._pin(old, followed)
                    break

    def _make_room(self) -> None:
        """A name that we made up gives way to a wanted one. One from the source does not."""
        renames, scope = self._renames, Scope(fold=pascal_case)
        holders = {
            pascal_case(renames.name(old)): old
            for old in self._before
            if not self._protocol.types[old].synthetic and old not in self._pins
        }
        for old, (key, name) in self._pins.items():
            rival = holders.setdefault(pascal_case(name), old)
            if rival != old:
                message = f"`{key}` cannot be called `{name}`, as `{self._before[rival]}` is"
                self._error(key, message, "Choose another name, or rename both.")
        for name in holders:
            scope.claim(name)
        others = [
            old
            for old in self._before
            if self._protocol.types[old].synthetic and old not in self._pins
        ]
        unmoved = {old for old in others if renames.name(old) == self._before[old]}
        displaced = [old for old in unmoved if not scope.is_free(self._before[old])]
        displaced = [
            old for old in displaced if holders[pascal_case(self._before[old])] in self._pins
        ]
        for old in unmoved.difference(displaced):
            if scope.is_free(self._before[old]):
                scope.claim(self._before[old])
        for old in others:
            if old not in unmoved or old in displaced:
                renames.types[old] = scope.claim(name := renames.name(old), f"{name}Inline")

    # Fields, members and constants

    def _find_parts(self) -> None:
        wanted: dict[tuple[str, str], str] = {}
        for key, name in self._options.rename.items():
            for old, part in () if key in self._matched else self._parts(key):
                self._matched.add(key)
                self._renames.parts[old, part] = name
                if (rival := wanted.setdefault((old, constant_case(name)), part)) != part:
                    message = f"`{key}` cannot be called `{name}`, as `{rival}` is"
                    self._error(key, message, "Choose another name for one of them.")

    def _parts(self, key: str) -> Iterator[tuple[str, str]]:
        """Both a type's name and a field's may have dots in them."""
        for dot in (index for index, char in enumerate(key) if char == "."):
            if old := self._spellings.get(key[:dot]):
                yield from self._parts_in(ir.Ref(old), key[dot + 1 :])

    def _parts_in(self, type_: ir.Type, name: str) -> Iterator[tuple[str, str]]:
        found = self._protocol.declaration(type_)
        if isinstance(found, ir.Struct) and found.find(name):
            yield self._renames.merged.get(found.name, found.name), name
        elif isinstance(found, ir.Enum):
            members = [each for each in found.members if each.name == name]
            members += (each for each in found.members if str(each.value) == name)
            yield from ((found.name, each.name) for each in members[:1])
        elif isinstance(found, ir.Union):
            for member in found.members:
                if (inner := self._protocol.declaration(member)) and inner.synthetic:
                    yield from self._parts_in(member, name)

    def _find_constants(self) -> None:
        names = [each.name for each in self._protocol.constants]
        for key in names:
            if name := self._options.rename.get(key):
                self._matched.add(key)
                self._renames.constants[key] = name
        after = [self._renames.constants.get(each, each) for each in names]
        for key, name in self._renames.constants.items():
            if after.count(name) > 1:
                message = f"`{key}` cannot be called `{name}`, as another constant is"
                self._error(key, message, "Choose another name, or rename both.")

    def _known(self) -> Iterator[str]:
        for old, name in self._before.items():
            yield name
            found = self._protocol.types[old]
            if isinstance(found, ir.Struct | ir.Enum):
                parts = found.fields if isinstance(found, ir.Struct) else found.members
                yield from (f"{name}.{each.name}" for each in parts)
