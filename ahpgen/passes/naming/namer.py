"""Propose the names that a person would have chosen.

A type is named from its own place alone, and gives way only to one that wants the same name. So
adding a type seldom moves another's name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from ahpgen import ir
from ahpgen.draft import Definition
from ahpgen.naming import pascal_case, words
from ahpgen.passes.deduplicate import Duplicates
from ahpgen.passes.naming.apply import Names
from ahpgen.passes.naming.declared import (
    MAX_TITLE_WORDS,
    name_declared,
    plain_name,
    telling_namespaces,
    title_words,
)
from ahpgen.passes.naming.labels import (
    MAX_LENGTH,
    container_label,
    differences,
    joined,
    member_label,
    own_key_label,
    shortenings,
)
from ahpgen.passes.naming.parts import name_parts
from ahpgen.passes.origins import Origin

# An instance of a private helper, one whose arguments have no names or are instances themselves
# several times over, or part of an address.
_VAGUE = re.compile(r"^_|[/ ]|(Of|And)(Object|Union)(?=And|List|$)|Of$|(Of[A-Z].*){3}")


class _Place(NamedTuple):
    """Where an inline type stands: in which type, and as what."""

    id: str
    parent: str
    label: str


def propose_names(
    protocol: ir.Protocol, origins: Mapping[str, Origin], duplicates: Duplicates
) -> Names:
    namer = _Namer(protocol, origins, duplicates)
    written = [id_ for id_, origin in origins.items() if not origin.home.added]
    added = [id_ for id_, origin in origins.items() if origin.home.added]
    for ids in (written, added):
        namer.name_declared_types(ids)
        namer.name_inline_types(set(ids))
    for id_, declared in protocol.types.items():
        for part, name in name_parts(declared, origins[id_].member_titles or {}):
            namer.names.parts[id_, part] = name
    return namer.names


class _Namer:
    def __init__(
        self, protocol: ir.Protocol, origins: Mapping[str, Origin], duplicates: Duplicates
    ) -> None:
        self.names = Names(duplicates)
        self._protocol = protocol
        self._types = protocol.types
        self._origins = origins
        self._duplicates = duplicates
        self._holders: dict[str, str] = {}
        """The type that has each name, as most languages would spell it."""
        self._given: set[str] = set()
        self._trails: dict[str, tuple[str, ...]] = {}
        """The name that a type's name starts from, then the labels that lead to it."""
        self._titles = self._branch_titles()
        self._instances = {id_ for id_, it in origins.items() if it.definition and not it.named}

    def _claim(self, id_: str, choices: Iterable[str]) -> bool:
        """Take the first name that is free, or join a type of that name that is the same."""
        for choice in choices:
            holder = self._holders.setdefault(pascal_case(choice), id_)
            if holder == id_:
                self._give(id_, choice)
                return True
            if self._duplicates.try_merge(id_, holder):
                return True
        return False

    def _give(self, id_: str, name: str) -> None:
        self.names.proposed[id_] = name
        self._given.add(name)

    def _is_named(self, id_: str) -> bool:
        return id_ in self.names.proposed or self._duplicates.is_merged(id_)

    # Types that the source names

    def name_declared_types(self, ids: Iterable[str]) -> None:
        found = {
            id_: source
            for id_ in ids
            if (source := self._origins[id_].named) and not self._is_named(id_)
        }
        self._drop_forwarders(found)
        owners = {(each.path, *each.namespace, each.name): id_ for id_, each in found.items()}
        nested = {
            id_: owners[each.path, *each.namespace]
            for id_, each in found.items()
            if (each.path, *each.namespace) in owners and not each.namespace[-1].isidentifier()
        }
        outer = {id_: each for id_, each in found.items() if id_ not in nested}
        for id_, choices in name_declared(outer, self._types):
            if found[id_].added:
                self._claim(id_, _numbered([*choices, f"{choices[0]}Type"]))
            else:
                self._keep_or_claim(id_, choices)
        for id_ in sorted(nested, key=lambda id_: len(found[id_].namespace)):
            trail = (self._prefix(nested[id_]), pascal_case(found[id_].name))
            self._keep_or_claim(id_, ["".join(trail)])

    def _drop_forwarders(self, found: dict[str, Definition]) -> None:
        """An alias that only passes a type on goes, and leaves that type its public name."""
        namespaces = dict(zip(found, telling_namespaces(list(found.values())), strict=True))
        pending = sorted(found, key=lambda id_: not found[id_].exported)
        for id_ in pending:
            new = _plain_alias_of(self._types[id_])
            if id_ not in found or new not in found:
                continue
            public = found[id_]
            hidden = found[new]
            is_namesake = plain_name(public.name) == plain_name(hidden.name)
            if is_namesake and public.namespace and not hidden.namespace:
                found[new] = replace(hidden, exported=hidden.exported or public.exported)
            elif (is_namesake or public.forwards) and not hidden.exported:
                name = "".join([*map(pascal_case, namespaces[id_]), public.name])
                found[new] = replace(public, name=name, namespace=(), forwards=hidden.forwards)
            else:
                continue
            del found[id_]
            self._duplicates.merge(id_, new)
            pending.append(new)

    def _keep_or_claim(self, id_: str, choices: list[str]) -> None:
        """Two names of the source that differ only in case are left for each language to part."""
        first = choices[0]
        if first == self._origins[id_].home.name and first not in self._given:
            self._holders.setdefault(pascal_case(first), id_)
            self._give(id_, first)
        else:
            self._claim(id_, _numbered(choices))

    def _prefix(self, id_: str) -> str:
        name = self.names.of(id_)
        return name if name.isidentifier() and name[0].isupper() else pascal_case(name)

    # Types that it does not

    def name_inline_types(self, ids: Container[str]) -> None:
        """From the outside in, so that each has its parent's name to start from."""
        children: dict[str, list[_Place]] = defaultdict(list)
        for id_, origin in self._origins.items():
            if origin.parent in self._types:
                children[origin.parent].append(_Place(id_, origin.parent, origin.label))
        outermost = [
            id_
            for id_ in self._types
            if id_ in ids and self._origins[id_].parent not in self._types
        ]
        for id_ in outermost:
            if not self._is_named(id_):
                self._name_instance(id_)
        self._name_below([id_ for id_ in outermost if self._is_named(id_)], children)
        for id_ in outermost:
            if not self._is_named(id_):
                self._claim(id_, _numbered([*shortenings([self._own_name(id_)], self._room(id_))]))
                self._name_below([id_], children)

    def _name_below(self, parents: list[str], children: Mapping[str, list[_Place]]) -> None:
        for parent in parents:  # It grows as their children are named.
            for place in children[parent]:
                if not self._is_named(place.id):
                    self._name_inline(place)
                parents.append(place.id)
            for place in self._uses(parent):
                if not self._is_named(place.id):
                    self._name_inline(place)
                    parents.append(place.id)

    def _own_name(self, id_: str) -> str:
        origin = self._origins[id_]
        return origin.parent + origin.label if origin.is_inline else pascal_case(origin.home.name)

    def _name_instance(self, id_: str) -> None:
        """Name an instance of a generic after itself, if that reads well."""
        definition = self._origins[id_].definition
        name = self._own_name(id_)
        # A helper often gives back just what it was given.
        for start in re.finditer(r"Of(?=[A-Z])", name):
            subject = self._holders.get(name[start.end() :])
            if subject and self._duplicates.try_merge(id_, subject):
                return
        if _VAGUE.search(definition.name if definition else name):
            return
        generic, *arguments = re.split(r"(?=Of[A-Z])", name, maxsplit=1)
        if len(name) <= self._room(id_):
            self._claim(id_, [name])
        elif arguments:
            self._claim(id_, shortenings((generic, *arguments), self._room(id_)))

    def _uses(self, user: str) -> Iterator[_Place]:
        """Where a type uses instances, which are named for that place if need be."""
        found = self._types[user]
        if self._instances.isdisjoint(ir.names_used_by(found)):
            return
        if isinstance(found, ir.Struct):
            slots = [(each.type, each.name) for each in found.fields] + [(found.extra, "value")]
            slots += ((each.type, "value") for each in found.keyed)
        else:
            slots = [(each, "") for each in ir.types_in(found)]
        for type_, key in slots:
            for name in ir.names_in(type_):
                if name in self._instances and not self._is_named(name):
                    label = (key and pascal_case(key)) + container_label(type_)
                    yield _Place(name, user, label or member_label(found, type_, self._protocol))

    def _name_inline(self, place: _Place) -> None:
        id_, parent, label = place
        title = self._titles.get(id_, "")
        prefix = self._prefix(parent)
        label = self._with_new_names(title or self._better_label(place), id_)
        trail = self._trails[id_] = (*self._trails.get(parent, (prefix,)), label)
        # One word, such as `Error`, means something only beside its union's name.
        alone = [title] if len(words(title)) > 1 and self._is_only_use(title) else []
        if id_ in self._duplicates.titled:
            alone = list(shortenings([pascal_case(self._origins[id_].title)], MAX_LENGTH))[:1]
        if alone and self._claim(id_, alone):
            del self._trails[id_]
            return
        room = self._room(id_)
        fitting = [each for each in (joined(prefix, label), prefix + label) if len(each) <= room]
        if self._claim(id_, fitting or shortenings(trail, room)):
            return
        best = fitting[0] if fitting else next(shortenings(trail, room))
        rival = self._types[self._holders[pascal_case(best)]]
        is_branch = isinstance(self._types[parent], ir.Union)
        suffix = "Variant" if is_branch else "Inline"
        details = differences(self._types[id_], rival) if rival.synthetic else [suffix]
        others = [next(shortenings((*trail[:-1], label + each), room)) for each in details]
        self._claim(id_, _numbered(others, best))

    def _better_label(self, place: _Place) -> str:
        """A member with no tag is better known by a key than by the type of one."""
        union = self._types[place.parent]
        own = self._types[place.id]
        if not isinstance(union, ir.Union) or not isinstance(own, ir.Struct) or union.tag:
            return place.label
        if place.label.startswith("With") or any(each.fixed for each in own.fields):
            return place.label
        is_one_of_several = len(ir.members_of(dict(union.routes).get(ir.Kind.OBJECT))) > 1
        if not is_one_of_several or ir.Ref(own.name) not in union.members:
            return place.label
        return own_key_label(union, own, self._protocol) or place.label

    def _with_new_names(self, label: str, id_: str) -> str:
        """A label may cite the type of a field, by a name that has since been replaced."""
        for used in ir.names_used_by(self._types[id_]):
            source = self._origins[used].definition
            if source and not source.name.isidentifier() and used in self.names.proposed:
                label = label.replace(pascal_case(source.name), self._prefix(used))
        return label

    def _room(self, id_: str) -> int:
        found = self._types[id_]
        has_unknown_variant = isinstance(found, ir.Union) and found.open
        return MAX_LENGTH - len("Unknown") if has_unknown_variant else MAX_LENGTH

    def _branch_titles(self) -> dict[str, str]:
        titles = {}
        for id_, origin in self._origins.items():
            is_branch = isinstance(self._types.get(origin.parent), ir.Union)
            found = title_words(origin.title) if is_branch else []
            if 0 < len(found) <= MAX_TITLE_WORDS:
                titles[id_] = pascal_case(" ".join(found))
        # Choices that multiply leave one title on several branches.
        uses = Counter((self._origins[id_].parent, title) for id_, title in titles.items())
        return {id_: it for id_, it in titles.items() if uses[self._origins[id_].parent, it] == 1}

    def _is_only_use(self, title: str) -> bool:
        first, *others = (id_ for id_, each in self._titles.items() if each == title)
        return all(self._duplicates.can_merge(first, other) for other in others)


def _plain_alias_of(found: ir.Declaration) -> str:
    if not isinstance(found, ir.Alias) or found.constraints:
        return ""
    return found.type.name if isinstance(found.type, ir.Ref) else ""


def _numbered(choices: list[str], stem: str = "") -> Iterator[str]:
    yield from choices
    yield from (f"{stem or choices[0]}{number}" for number in count(2))
