"""`names: short`: propose the names that a person would have chosen.

A type is named from its own place alone, and gives way only to one that wants the same name. So
adding a type seldom moves another's name.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from ahpgen import ir
from ahpgen.draft import Definition
from ahpgen.naming import pascal_case, words
from ahpgen.passes.names import Origin
from ahpgen.passes.renames.apply import Renames
from ahpgen.passes.renames.declared import MAX_TITLE_WORDS, name_declared, plain_name, title_words
from ahpgen.passes.renames.labels import (
    MAX_LENGTH,
    container_label,
    differences,
    joined,
    member_label,
    own_key_label,
    shortenings,
)
from ahpgen.passes.renames.parts import name_parts
from ahpgen.passes.renames.twins import Twins

# An instance of a private helper, one whose arguments have no names, or part of an address.
_VAGUE = re.compile(r"^_|[/ ]|(Of|And)(Object|Union)(?=And|List|$)|Of$")


class _Place(NamedTuple):
    """Where an inline type stands: in which type, and as what."""

    name: str
    parent: str
    label: str


def propose_short_names(protocol: ir.Protocol, origins: Mapping[str, Origin]) -> Renames:
    namer = _Namer(protocol, origins)
    namer.name_declared_types()
    namer.name_inline_types()
    for name, declared in protocol.types.items():
        for part, new in name_parts(declared, origins[name].titles):
            namer.renames.parts[name, part] = new
    return namer.renames


class _Namer:
    def __init__(self, protocol: ir.Protocol, origins: Mapping[str, Origin]) -> None:
        self.renames = Renames()
        self._protocol = protocol
        self._types = protocol.types
        self._origins = origins
        self._twins = Twins(protocol, origins)
        self._holders: dict[str, str] = {}
        """The default name of the type that has each new one, as most languages would spell it."""
        self._given: set[str] = set()
        self._trails: dict[str, tuple[str, ...]] = {}
        """The name that a type's name starts from, then the labels that lead to it."""
        self._titles = self._branch_titles()

    def _claim(self, old: str, choices: Iterable[str]) -> bool:
        """Take the first name that is free, or join a type of that name that is the same."""
        for choice in choices:
            holder = self._holders.setdefault(pascal_case(choice), old)
            if holder == old:
                self._give(old, choice)
                return True
            if self._twins.are(holder, old):
                self.renames.merged[old] = holder
                return True
        return False

    def _give(self, old: str, name: str) -> None:
        self.renames.types[old] = name
        self._given.add(name)

    def _is_named(self, old: str) -> bool:
        return old in self.renames.types or old in self.renames.merged

    # Types that the source names

    def name_declared_types(self) -> None:
        found = {
            old: origin.definition
            for old, origin in self._origins.items()
            if origin.definition and not origin.definition.synthetic
        }
        self._drop_forwarders(found)
        owners = {(each.path, *each.namespace, each.name): old for old, each in found.items()}
        nested = {
            old: owners[each.path, *each.namespace]
            for old, each in found.items()
            if (each.path, *each.namespace) in owners and not each.namespace[-1].isidentifier()
        }
        outer = {old: each for old, each in found.items() if old not in nested}
        for old, choices in name_declared(outer, self._types):
            self._keep_or_claim(old, choices)
        for old in sorted(nested, key=lambda old: len(found[old].namespace)):
            trail = (self._prefix(nested[old]), pascal_case(found[old].name))
            self._keep_or_claim(old, ["".join(trail)])

    def _drop_forwarders(self, found: dict[str, Definition]) -> None:
        """An alias that only passes a type on goes, and leaves that type its public name."""
        merged = self.renames.merged
        pending = sorted(found, key=lambda old: not found[old].exported)
        for old in pending:
            new = _plain_alias_of(self._types[old])
            if old not in found or new not in found:
                continue
            public, hidden = found[old], found[new]
            is_namesake = plain_name(public.name) == plain_name(hidden.name)
            if is_namesake and public.namespace and not hidden.namespace:
                found[new] = replace(hidden, exported=hidden.exported or public.exported)
            elif (is_namesake or public.forwards) and not hidden.exported:
                name = old if public.namespace else public.name
                found[new] = replace(public, name=name, namespace=(), forwards=hidden.forwards)
            else:
                continue
            del found[old]
            merged.update({each: new for each in (old, *merged) if merged.get(each, old) == old})
            pending.append(new)

    def _keep_or_claim(self, old: str, choices: list[str]) -> None:
        """Two names of the source that differ only in case are left for each language to part."""
        if choices[:1] == [old] and old not in self._given:
            self._holders.setdefault(pascal_case(old), old)
            self._give(old, old)
        else:
            self._claim(
                old, _numbered([*choices, old] if len(old) <= MAX_LENGTH else choices or [old])
            )

    def _prefix(self, old: str) -> str:
        name = self.renames.name(old)
        return name if name.isidentifier() and name[0].isupper() else pascal_case(name)

    # Types that it does not

    def name_inline_types(self) -> None:
        """From the outside in, so that each has its parent's new name to start from."""
        children: dict[str, list[_Place]] = defaultdict(list)
        for old, origin in self._origins.items():
            if origin.parent in self._types:
                children[origin.parent].append(_Place(old, origin.parent, origin.label))
        loose = [old for old in self._types if self._origins[old].parent not in self._types]
        for old in loose:
            if not self._is_named(old):
                self._name_instance(old)
        pending = deque(filter(self._is_named, loose))
        remaining = iter(loose)
        while pending or (old := next((it for it in remaining if not self._is_named(it)), "")):
            if not pending:
                self._claim(old, _numbered([*shortenings([self._own_name(old)], self._room(old))]))
                pending.append(old)
            parent = pending.popleft()
            for place in (*children[parent], *self._uses(parent)):
                if not self._is_named(place.name):
                    self._name_inline(place)
                    pending.append(place.name)

    def _own_name(self, old: str) -> str:
        definition, parent, label, _ = self._origins[old]
        return pascal_case(definition.name) if definition else parent + label

    def _name_instance(self, old: str) -> None:
        """Name an instance of a generic after itself, if that reads well."""
        definition, name = self._origins[old].definition, self._own_name(old)
        # A helper often gives back just what it was given.
        for start in re.finditer(r"Of(?=[A-Z])", name):
            subject = self._holders.get(name[start.end() :])
            if subject and self._twins.are(subject, old):
                self.renames.merged[old] = subject
                return
        if _VAGUE.search(definition.name if definition else name):
            return
        generic, *arguments = re.split(r"(?=Of[A-Z])", name, maxsplit=1)
        if len(name) <= self._room(old):
            self._claim(old, [name])
        elif arguments:
            self._claim(old, shortenings((generic, *arguments), self._room(old)))

    def _uses(self, user: str) -> Iterator[_Place]:
        """Where a type uses instances, which are named for that place if need be."""
        found = self._types[user]
        if isinstance(found, ir.Struct):
            slots = [(each.type, each.name) for each in found.fields] + [(found.extra, "value")]
            slots += ((each.type, "value") for each in found.keyed)
        else:
            slots = [(each, "") for each in ir.types_in(found)]
        for type_, key in slots:
            for name in ir.names_in(type_):
                if self._origins[name].definition and not self._is_named(name):
                    label = (key and pascal_case(key)) + container_label(type_)
                    yield _Place(name, user, label or member_label(found, type_, self._protocol))

    def _name_inline(self, place: _Place) -> None:
        old, parent, label = place
        title = self._titles.get(old, "")
        prefix, label = self._prefix(parent), title or self._better_label(place)
        label = self._with_new_names(label, old)
        trail = self._trails[old] = (*self._trails.get(parent, (prefix,)), label)
        # One word, such as `Error`, means something only beside its union's name.
        alone = [title] if len(words(title)) > 1 and self._is_only_use(title) else []
        if alone and self._claim(old, alone):
            del self._trails[old]
            return
        room, natural = self._room(old), joined(prefix, label)
        fitting = [each for each in (natural, prefix + label) if len(each) <= room]
        fitting = fitting or list(shortenings(trail, room))
        if self._claim(old, fitting):
            return
        rival = self._types[self._holders[pascal_case(fitting[0])]]
        is_branch = isinstance(self._types[parent], ir.Union)
        suffix = "Variant" if is_branch else "Inline"
        details = differences(self._types[old], rival) if rival.synthetic else [suffix]
        others = [next(shortenings((*trail[:-1], label + each), room)) for each in details]
        self._claim(old, _numbered(others, fitting[0]))

    def _better_label(self, place: _Place) -> str:
        """A member with no tag is better known by a key than by the type of one."""
        union, own = self._types[place.parent], self._types[place.name]
        if not isinstance(union, ir.Union) or not isinstance(own, ir.Struct) or union.tag:
            return place.label
        if place.label.startswith("With") or any(each.fixed for each in own.fields):
            return place.label
        is_one_of_several = len(ir.members_of(dict(union.routes).get(ir.Kind.OBJECT))) > 1
        if not is_one_of_several or ir.Ref(own.name) not in union.members:
            return place.label
        return own_key_label(union, own, self._protocol) or place.label

    def _with_new_names(self, label: str, old: str) -> str:
        """A label may cite the type of a field, by a name that has since been replaced."""
        for name in ir.names_used_by(self._types[old]):
            if not name.isidentifier() and name in self.renames.types:
                label = label.replace(pascal_case(name), self._prefix(name))
        return label

    def _room(self, old: str) -> int:
        found = self._types[old]
        return MAX_LENGTH - len("Unknown") * (isinstance(found, ir.Union) and found.open)

    def _branch_titles(self) -> dict[str, str]:
        titles = {}
        for old, origin in self._origins.items():
            found = title_words(origin.titles.get(None, ""))
            is_branch = isinstance(self._types.get(origin.parent), ir.Union)
            if is_branch and 0 < len(found) <= MAX_TITLE_WORDS:
                titles[old] = pascal_case(" ".join(found))
        # Choices that multiply leave one title on several branches.
        uses = Counter((self._origins[old].parent, title) for old, title in titles.items())
        return {old: it for old, it in titles.items() if uses[self._origins[old].parent, it] == 1}

    def _is_only_use(self, title: str) -> bool:
        first, *others = (old for old, each in self._titles.items() if each == title)
        return all(self._twins.are(first, other) for other in others)


def _plain_alias_of(found: ir.Declaration) -> str:
    if not isinstance(found, ir.Alias) or found.constraints:
        return ""
    return found.type.name if isinstance(found.type, ir.Ref) else ""


def _numbered(choices: list[str], stem: str = "") -> Iterator[str]:
    yield from choices
    yield from (f"{stem or choices[0]}{number}" for number in count(2))
