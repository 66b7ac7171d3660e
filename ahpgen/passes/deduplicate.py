"""Make one type of those that a source writes several times, where that keeps a good name."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping

from ahpgen import ir
from ahpgen.equality import Equality, ModelView
from ahpgen.naming import words
from ahpgen.passes.origins import Origin


class Duplicates:
    """Everything here goes by the ids of the declarations."""

    def __init__(self, protocol: ir.Protocol, origins: Mapping[str, Origin]) -> None:
        self._types = protocol.types
        self._origins = origins
        self._view = ModelView(protocol, map(ir.Ref, protocol.types))
        self._equality = Equality(self._view)
        self._merged: dict[str, str] = {}
        self.titled: set[str] = set()
        """Inline types that now stand in several places, so that only their title fits them."""

    def survivor(self, name: str) -> str:
        """The type that stands for this one, which is itself unless it was merged."""
        while name in self._merged:
            name = self._merged[name]
        return name

    def is_merged(self, name: str) -> bool:
        return name in self._merged

    def merge(self, copy: str, original: str) -> None:
        if (survivor := self.survivor(original)) != copy:
            self._merged[copy] = survivor

    def try_merge(self, copy: str, original: str) -> bool:
        if can_merge := self.can_merge(copy, original):
            self.merge(copy, original)
        return can_merge

    def can_merge(self, first: str, second: str) -> bool:
        """Whether two types are equal, and making them one loses no name of the source's."""
        if self._is_alias_of(first, second) or self._is_alias_of(second, first):
            return False
        return self._are_equal(first, second) and self._keeps_names(first, second)

    def _is_alias_of(self, alias: str, name: str) -> bool:
        found = self._types[alias]
        while isinstance(found, ir.Alias) and isinstance(found.type, ir.Ref):
            if (found := self._types[found.type.name]).name == name:
                return True
        return False

    def _are_equal(self, first: str, second: str) -> bool:
        # A look at the top spares most protocols the work of comparing all of their types.
        one, other = (self._view.declaration(self._types[each]) for each in (first, second))
        if one == other:
            return True
        if one.label != other.label or len(one.parts) != len(other.parts):
            return False
        if dict(one.parts).keys() != dict(other.parts).keys():
            return False
        return self._class_of(first) == self._class_of(second)

    def _class_of(self, name: str) -> Hashable:
        return self._equality.class_of(self._view, ir.Ref(name))

    def _keeps_names(self, first: str, second: str) -> bool:
        """Equal types may be made of different named ones, as a `UserId` and a `PostId` are."""
        pending: list[tuple[ir.Type, ir.Type]] = [(ir.Ref(first), ir.Ref(second))]
        seen = set(pending)
        for one, other in pending:
            both_declared = isinstance(one, ir.Ref) and isinstance(other, ir.Ref)
            if both_declared and not self._may_share_a_name(*ir.names_in(one), *ir.names_in(other)):
                return False
            other_parts = dict(self._view.structure(other).parts)
            for role, part in self._view.structure(one).parts:
                pair = self._view.plain(part), self._view.plain(other_parts[role])
                if pair[0] != pair[1] and pair not in seen:
                    seen.add(pair)
                    pending.append(pair)
        return True

    def _may_share_a_name(self, first: str, second: str) -> bool:
        one = self._origins[first].named
        other = self._origins[second].named
        if one is None or other is None:
            return True
        # TypeScript exports two types of one name on purpose. Schemas have no other way to share.
        is_copy = (one.from_schema and other.from_schema) or not (one.exported and other.exported)
        return is_copy and one.full_name == other.full_name

    def merge_copies(self) -> None:
        """Schemas are mostly written by tools, which copy a type where a person would cite it."""
        origins = {name: it for name, it in self._origins.items() if it.home.from_schema}
        declared = [name for name in self._types if name in origins and origins[name].named]
        inline = [name for name in self._types if name in origins and self._is_own_shape(name)]
        self._merge_namesakes(declared)
        by_name: dict[str, list[str]] = defaultdict(list)
        for name in declared:
            if not self.is_merged(name) and not origins[name].home.added:
                for text in filter(None, (origins[name].home.name, origins[name].title)):
                    by_name[_folded(words(text))].append(name)
        for name in inline:
            self._merge_into_any(
                name, (it for key in self._hints(name) for it in by_name.get(key, ()))
            )
        titled = (name for name in inline if origins[name].title and not self.is_merged(name))
        self._merge_by_title(it for it in titled if not by_name[_folded(words(origins[it].title))])

    def _merge_into_any(self, copy: str, candidates: Iterable[str]) -> bool:
        return any(self.try_merge(copy, each) for each in candidates)

    def _is_own_shape(self, name: str) -> bool:
        """An inline object or enum. A union's members stay, as two of them may be equal."""
        origin = self._origins[name]
        found = self._types[name]
        if not origin.is_inline or isinstance(self._types.get(origin.parent), ir.Union):
            return False
        return isinstance(found, ir.Enum) or (isinstance(found, ir.Struct) and bool(found.fields))

    def _merge_namesakes(self, declared: Iterable[str]) -> None:
        earlier: dict[str, list[str]] = defaultdict(list)
        for name in declared:
            namesakes = earlier[self._origins[name].home.full_name]
            if not self._merge_into_any(name, namesakes):
                namesakes.append(name)

    def _hints(self, name: str) -> Iterator[str]:
        """What an inline type says that it is: its title, or the last words of its place."""
        origin = self._origins[name]
        if origin.title:
            yield _folded(words(origin.title))
        holder = self._types.get(origin.parent)
        is_all_of_holder = isinstance(holder, ir.Alias) and holder.type == ir.Nullable(ir.Ref(name))
        place = words(origin.parent if is_all_of_holder else name)
        for start in range(len(place)):
            yield _folded(place[start:])

    def _merge_by_title(self, names: Iterable[str]) -> None:
        """Most of the types that have one title get it as their name, if they are equal."""
        groups: dict[str, list[str]] = defaultdict(list)
        for name in names:
            groups[self._origins[name].title].append(name)
        for group in (each for each in groups.values() if len(each) > 1):
            kinds = {name: (self._class_of(name), self._types[name].doc.text) for name in group}
            [(commonest, count)] = Counter(kinds.values()).most_common(1)
            first, *copies = (name for name in group if kinds[name] == commonest)
            if count > len(group) / 2:
                for copy in copies:
                    if self.try_merge(copy, first):
                        self.titled.add(first)


def _folded(parts: Iterable[str]) -> str:
    return "".join(parts).casefold()
