"""The config's `rename`."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ahpgen import ir
from ahpgen.diagnostics import Report
from ahpgen.naming import Scope, constant_case, pascal_case
from ahpgen.options import ReadOptions
from ahpgen.passes.naming.apply import Names, source_spellings
from ahpgen.passes.origins import Origin
from ahpgen.wording import did_you_mean


class _Entry(NamedTuple):
    key: str
    name: str


def add_configured(
    names: Names,
    protocol: ir.Protocol,
    origins: Mapping[str, Origin],
    options: ReadOptions,
    report: Report,
) -> None:
    if options.rename:
        _Renamer(names, protocol, origins, options, report).run()


class _Renamer:
    def __init__(
        self,
        names: Names,
        protocol: ir.Protocol,
        origins: Mapping[str, Origin],
        options: ReadOptions,
        report: Report,
    ) -> None:
        self._names = names
        self._protocol = protocol
        self._origins = origins
        self._options = options
        self._report = report
        self._before = {id_: names.of(id_) for id_ in protocol.types if names.keeps(id_)}
        self._pins: dict[str, _Entry] = {}
        self._matched: set[str] = set()
        self._spellings: dict[str, str] = {}
        """The type that each spelling means. The first meaning stays."""

    def run(self) -> None:
        entries = self._options.rename
        for key, name in entries.items():
            if not name.isidentifier():
                hint = "Write letters, digits and underscores. Each language adds its own casing."
                self._error(key, f"`{name}` cannot be a name in code", hint)
        self._find_types()
        self._follow_parents()
        self._make_room()
        for id_ in self._before:
            self._spellings.setdefault(self._names.of(id_), id_)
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
        """A type goes by its name in the output or the source, in any casing, or by its path."""
        for spelling, meant in (
            *((name, id_) for id_, name in self._before.items()),
            *source_spellings(self._names, self._origins).items(),
            *((pascal_case(name), id_) for id_, name in self._before.items()),
            *((id_, id_) for id_ in self._protocol.types),
        ):
            if (kept := self._names.duplicates.survivor(meant)) in self._before:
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

    def _pin(self, id_: str, key: str) -> None:
        self._matched.add(key)
        self._pins[id_] = _Entry(key, self._options.rename[key])
        self._names.configured[id_] = self._pins[id_].name

    def _follow_parents(self) -> None:
        """An inline type is named after the type that holds it, whatever that is now called."""
        for id_ in sorted(self._before.keys() - self._pins.keys(), key=lambda n: (len(n), n)):
            name = self._before[id_]
            parent = self._origins[id_].parent
            while parent in self._origins and parent not in self._pins:
                parent = self._origins[parent].parent
            if parent not in self._pins:
                continue
            for prefix in (self._before[parent], pascal_case(self._before[parent])):
                if name.startswith(prefix):
                    followed = self._pins[parent].name + name.removeprefix(prefix)
                    self._names.configured[id_] = followed
                    self._spellings.setdefault(followed, id_)
                    if followed in self._options.rename.keys() - self._matched:
                        self._pin(id_, followed)
                    break

    def _make_room(self) -> None:
        """A name that we made up gives way to a wanted one. One from the source does not."""
        names = self._names
        scope = Scope(fold=pascal_case)
        holders = {
            pascal_case(names.of(id_)): id_
            for id_ in self._before
            if not self._protocol.types[id_].synthetic and id_ not in self._pins
        }
        for id_, (key, name) in self._pins.items():
            rival = holders.setdefault(pascal_case(name), id_)
            if rival != id_:
                message = f"`{key}` cannot be called `{name}`, as `{self._before[rival]}` is"
                self._error(key, message, "Choose another name, or rename both.")
        for name in holders:
            scope.claim(name)
        others = [
            id_
            for id_ in self._before
            if self._protocol.types[id_].synthetic and id_ not in self._pins
        ]
        unmoved = {id_ for id_ in others if names.of(id_) == self._before[id_]}
        displaced = [id_ for id_ in unmoved if not scope.is_free(self._before[id_])]
        displaced = [
            id_ for id_ in displaced if holders[pascal_case(self._before[id_])] in self._pins
        ]
        for id_ in unmoved.difference(displaced):
            if scope.is_free(self._before[id_]):
                scope.claim(self._before[id_])
        for id_ in others:
            if id_ not in unmoved or id_ in displaced:
                names.configured[id_] = scope.claim(name := names.of(id_), f"{name}Inline")

    # Fields, members and constants

    def _find_parts(self) -> None:
        wanted: dict[tuple[str, str], str] = {}
        for key, name in self._options.rename.items():
            for id_, part in () if key in self._matched else self._parts(key):
                self._matched.add(key)
                self._names.configured_parts[id_, part] = name
                if (rival := wanted.setdefault((id_, constant_case(name)), part)) != part:
                    message = f"`{key}` cannot be called `{name}`, as `{rival}` is"
                    self._error(key, message, "Choose another name for one of them.")

    def _parts(self, key: str) -> Iterator[tuple[str, str]]:
        """Both a type's name and a field's may have dots in them."""
        for dot in (index for index, char in enumerate(key) if char == "."):
            if id_ := self._spellings.get(key[:dot]):
                yield from self._parts_in(ir.Ref(id_), key[dot + 1 :])

    def _parts_in(self, type_: ir.Type, name: str) -> Iterator[tuple[str, str]]:
        found = self._protocol.declaration(type_)
        if isinstance(found, ir.Struct) and found.find(name):
            yield self._names.duplicates.survivor(found.name), name
        elif isinstance(found, ir.Enum):
            members = [each for each in found.members if each.name == name]
            members += (each for each in found.members if str(each.value) == name)
            yield from ((found.name, each.name) for each in members[:1])
        elif isinstance(found, ir.Union):
            for member in found.members:
                if (inner := self._protocol.declaration(member)) and inner.synthetic:
                    yield from self._parts_in(member, name)

    def _find_constants(self) -> None:
        entries = self._options.rename
        renamed = {key: entries[key] for key in self._names.constants if key in entries}
        self._matched.update(renamed)
        self._names.constants = [renamed.get(each, each) for each in self._names.constants]
        for key, name in renamed.items():
            if self._names.constants.count(name) > 1:
                message = f"`{key}` cannot be called `{name}`, as another constant is"
                self._error(key, message, "Choose another name, or rename both.")

    def _known(self) -> Iterator[str]:
        for id_, name in self._before.items():
            yield name
            found = self._protocol.types[id_]
            if isinstance(found, ir.Struct | ir.Enum):
                parts = found.fields if isinstance(found, ir.Struct) else found.members
                yield from (f"{name}.{each.name}" for each in parts)
