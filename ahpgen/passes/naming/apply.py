"""Put the names in place, wherever the IR has the ids."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, assert_never

from ahpgen import ir
from ahpgen.graphs import closure
from ahpgen.options import ReadOptions, spellings
from ahpgen.passes.deduplicate import Duplicates
from ahpgen.passes.origins import Origin


@dataclass
class Names:
    """Types go by their ids here."""

    duplicates: Duplicates
    proposed: dict[str, str] = field(default_factory=dict)
    configured: dict[str, str] = field(default_factory=dict)
    """What the config's `rename` makes of those."""
    unused: set[str] = field(default_factory=set)
    parts: dict[tuple[str, str], str] = field(default_factory=dict)
    """For a field or an enum's member, by its type and its name in the source."""
    configured_parts: dict[tuple[str, str], str] = field(default_factory=dict)
    constants: list[str] = field(default_factory=list)
    """In the order of the protocol's."""

    def keeps(self, id_: str) -> bool:
        return not self.duplicates.is_merged(id_) and id_ not in self.unused

    def of_part(self, id_: str, name: str, declared_in: str = "") -> str | None:
        """The config's name for an inherited field holds in each type that inherits it."""
        configured = self.configured_parts.get
        own = configured((id_, name)) or configured((declared_in, name))
        return own or self.parts.get((id_, name))

    def of(self, id_: str) -> str:
        survivor = self.duplicates.survivor(id_)
        return self.configured.get(survivor) or self.proposed.get(survivor, survivor)


def find_unused(
    protocol: ir.Protocol,
    origins: Mapping[str, Origin],
    duplicates: Duplicates,
    options: ReadOptions,
) -> set[str]:
    """What only a merged type held, and under `include` whatever nothing wanted leads to."""
    written_in: dict[str, list[str]] = defaultdict(list)
    if not options.include:
        for id_, origin in origins.items():
            written_in[origin.parent].append(id_)

    def uses(id_: str) -> Iterator[str]:
        found = protocol.types[id_]
        yield from map(duplicates.survivor, ir.names_used_by(found))
        fields = found.fields if isinstance(found, ir.Struct) else ()
        bases = {each.declared_in for each in fields} & protocol.types.keys()
        yield from map(duplicates.survivor, (*bases, *written_in[id_]))

    start = [
        id_
        for id_, origin in origins.items()
        if origin.named and options.includes(origin.named.name, origin.named.namespace)
    ]

    def note(id_: str) -> str:
        start.append(id_)
        return id_

    _map_tables(protocol, note)
    return protocol.types.keys() - closure(map(duplicates.survivor, start), uses)


def source_spellings(names: Names, origins: Mapping[str, Origin]) -> dict[str, str]:
    """The type that each of the source's names, with or without its namespace, can only mean."""
    meanings: dict[str, set[str]] = defaultdict(set)
    for id_, origin in origins.items():
        if source := origin.definition:
            for spelling in spellings(source.name, source.namespace):
                meanings[spelling].add(names.duplicates.survivor(id_))
    found = {spelling: min(ids) for spelling, ids in meanings.items() if len(ids) == 1}
    # Of several namesakes, the one that keeps the name is meant.
    return found | {name: id_ for id_, name in names.proposed.items() if id_ in meanings[name]}


def apply_names(protocol: ir.Protocol, names: Names, origins: Mapping[str, Origin]) -> ir.Protocol:
    final = {id_: names.of(id_) for id_ in protocol.types}
    kept = [each for each in protocol.types.values() if names.keeps(each.name)]
    taken = {final[each.name] for each in kept}
    other_names: dict[str, list[str]] = defaultdict(list)
    for spelling, id_ in source_spellings(names, origins).items():
        if spelling not in taken:
            other_names[id_].append(spelling)

    with_named_parts = {id_ for id_, _ in names.parts}

    def named(found: ir.Declaration) -> ir.Declaration:
        id_ = found.name
        if id_ in with_named_parts or names.configured_parts:
            found = _with_part_names(found, names)
        return _map_declaration(
            found,
            lambda it: final.get(it, it),
            name=final[id_],
            source_names=tuple(other_names[id_]),
            form_of=final.get(found.form_of or ""),
        )

    constants = zip(protocol.constants, names.constants, strict=True)
    return replace(
        _map_tables(protocol, final.__getitem__),
        types={each.name: each for each in map(named, kept)},
        constants=tuple(replace(each, name=name) for each, name in constants),
    )


def without_forms(protocol: ir.Protocol) -> ir.Protocol:
    """The protocol with the source's own type wherever a one-way form of it was used."""
    types = protocol.types
    originals = {name: it.form_of for name, it in types.items() if it.form_of in types}
    if not originals:
        return protocol

    def original(name: str) -> str:
        return originals.get(name) or name

    mapped = {name: _map_declaration(each, original) for name, each in types.items()}
    return replace(_map_tables(protocol, original), types=mapped)


def _with_part_names(found: ir.Declaration, names: Names) -> ir.Declaration:
    def named_field(source: ir.Field) -> ir.Field:
        name = names.of_part(found.name, source.name, source.declared_in)
        return replace(source, rename=name) if name else source

    def named_member(source: ir.Member) -> ir.Member:
        name = names.of_part(found.name, source.name)
        return replace(source, rename=name) if name else source

    if isinstance(found, ir.Struct):
        return replace(found, fields=tuple(map(named_field, found.fields)))
    if isinstance(found, ir.Enum):
        return replace(found, members=tuple(map(named_member, found.members)))
    return found


def _map_declaration(
    found: ir.Declaration, rename: Callable[[str], str], **changes: Any
) -> ir.Declaration:
    """`changes` are made at the same time, which spares a second copy."""

    def type_(each: ir.Type) -> ir.Type:
        return ir.map_names(each, rename)

    def field_(each: ir.Field) -> ir.Field:
        held = type_(each.type)
        owner = rename(each.declared_in)
        if (tag := each.implied_tag) and tag.enum:
            each = replace(each, implied_tag=ir.Literal(tag.value, rename(tag.enum)))
        is_same = owner == each.declared_in and held == each.type
        return each if is_same else replace(each, type=held, declared_in=owner)

    match found:
        case ir.Struct():
            return replace(
                found,
                fields=tuple(map(field_, found.fields)),
                extra=type_(found.extra),
                keyed=tuple(replace(each, type=type_(each.type)) for each in found.keyed),
                **changes,
            )
        case ir.Alias():
            return replace(found, type=type_(found.type), **changes)
        case ir.Union():
            outlines = (replace(each, member=type_(each.member)) for each in found.outlines)
            return replace(
                found,
                members=tuple(dict.fromkeys(map(type_, found.members))),
                routes=tuple((kind, _map_route(route, rename)) for kind, route in found.routes),
                outlines=tuple(dict.fromkeys(outlines)),
                **changes,
            )
        case ir.StringEnum() | ir.IntegerEnum() | ir.Bitset():
            return replace(found, **changes)
        case _:
            assert_never(found)


def _map_route(route: ir.Dispatch, rename: Callable[[str], str]) -> ir.Dispatch:
    if not isinstance(route, ir.Switch):
        # Two members may have been merged.
        first, *others = dict.fromkeys(ir.map_names(it, rename) for it in ir.members_of(route))
        return ir.BestFit((first, *others)) if others else ir.Pick(first)
    return replace(
        route,
        cases=tuple(
            (ir.Literal(tag.value, tag.enum and rename(tag.enum)), _map_route(branch, rename))
            for tag, branch in route.cases
        ),
        absent=route.absent and _map_route(route.absent, rename),
        otherwise=route.otherwise and _map_route(route.otherwise, rename),
    )


def _map_tables(protocol: ir.Protocol, rename: Callable[[str], str]) -> ir.Protocol:
    """The protocol, with another name for each type that something beside the types mentions."""

    def type_(each: ir.Type) -> ir.Type:
        return ir.map_names(each, rename)

    def method(each: ir.Method) -> ir.Method:
        params = each.params and type_(each.params)
        return replace(each, params=params, result=each.result and type_(each.result))

    return replace(
        protocol,
        method_maps=tuple(
            replace(each, methods=tuple(map(method, each.methods))) for each in protocol.method_maps
        ),
        operations=tuple(each.map_types(type_) for each in protocol.operations),
        error_codes=tuple(
            replace(each, enum=each.enum and rename(each.enum), data=each.data and type_(each.data))
            for each in protocol.error_codes
        ),
        actions=tuple(
            replace(each, structs=tuple(map(rename, each.structs))) for each in protocol.actions
        ),
        action_union=protocol.action_union and rename(protocol.action_union),
    )
