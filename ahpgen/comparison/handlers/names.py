"""Compare the names in generated code, for what the findings on the wire do not account for."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.backend.symbols import Meaning, Symbol
from ahpgen.comparison import rules
from ahpgen.comparison.findings import Site
from ahpgen.comparison.flows import Pair
from ahpgen.comparison.graph import Graph
from ahpgen.comparison.rules import Rule
from ahpgen.comparison.side import Side
from ahpgen.naming import pascal_case

GeneratedNames: TypeAlias = Mapping[str, Sequence[Sequence[Symbol]]]
"""The old and the new symbols of each target."""

_WHOLES = ("type", "constant", "table")


class _Break(NamedTuple):
    rule: Rule
    site: Site
    words: str


def handle_generated_names(graph: Graph, names: GeneratedNames) -> None:
    """A break that several targets share is one finding, told as the first of them spells it."""
    comparison = _Comparison(graph)
    found: dict[Hashable, dict[str, _Break]] = {}
    for target, (olds, news) in names.items():
        for meaning, each in comparison.breaks(olds, news):
            # An inherited field has the site of its base in every struct that holds it.
            subject = each.site if meaning.kind == "field" else meaning
            found.setdefault((each.rule, subject), {}).setdefault(target, each)
    pairs: dict[str, list[Pair]] = defaultdict(list)
    for pair in (each for visits in graph.visited.values() for each in visits):
        pairs[pair.site.type].append(pair)
    for by_target in found.values():
        target, *others = by_target
        rule, site, words = by_target[target]
        likewise = f", and likewise in {', '.join(others)}" if others else ""
        graph.report(pairs[site.type], rule, site, f"In {target}, {words}{likewise}.")


class _Comparison:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._old = graph.old
        self._new = graph.new
        self._broken = graph.broken_sites
        self._dropped = self._old.reach(graph.dropped, graph.successors)
        self._successors = _successors(graph)
        self._named_for_file = _named_for_file(graph)
        self._constants = {each.name for each in self._new.protocol.constants}
        self._senders = {each.name: each.sender for each in self._old.protocol.method_maps}
        self._members = [_members(side) for side in (self._old, self._new)]

    def breaks(
        self, olds: Sequence[Symbol], news: Sequence[Symbol]
    ) -> Iterator[tuple[Meaning, _Break]]:
        # One name may have several meanings, as a constant and a type do in TypeScript.
        exactly = {(each.name, each.meaning): each for each in news}
        by_name = {each.name: each for each in news}
        by_meaning = {each.meaning: each for each in reversed(news)}
        lost: set[str] = set()
        for old in sorted(olds, key=lambda each: each.meaning.kind not in _WHOLES):
            meaning = old.meaning
            is_whole = old.meaning.kind in _WHOLES
            successor = meaning._replace(owner=self._successors.get(meaning.owner, meaning.owner))
            same = exactly.get((old.name, successor)) or by_name.get(old.name)
            if same and same.meaning == successor:
                if is_whole and same.module != old.module:
                    words = f"{code(old.name)} moved from {code(old.module)} to {code(same.module)}"
                    yield meaning, _Break(rules.GENERATED_NAME_MOVED, self._site(old, same), words)
                continue
            if is_whole:
                lost.add(meaning.owner)
            elif meaning.owner in lost:
                continue
            renamed = by_meaning.get(successor)
            if not self._is_accounted_for(meaning, successor, lives_on=renamed is not None):
                yield meaning, self._break(old, same, renamed)

    def _break(self, old: Symbol, same: Symbol | None, renamed: Symbol | None) -> _Break:
        site = self._site(old, renamed)
        was = _describe(self._old, old.meaning)
        if same:
            now = _describe(self._new, same.meaning)
            now = "another" if now == was else now
            words = f"{code(old.name)} stood for {was} and now stands for {now}"
            return _Break(rules.GENERATED_NAME_REUSED, site, words)
        fate = f"is now {code(renamed.name)}" if renamed else "is gone"
        words = f"the name {code(old.name)}, which stood for {was}, {fate}"
        return _Break(rules.GENERATED_NAME_REMOVED, site, words)

    def _site(self, old: Symbol, new: Symbol | None) -> Site:
        side, symbol = (self._new, new) if new else (self._old, old)
        kind, owner, key = symbol.meaning
        if kind in ("constant", "table", "method") or owner not in side.types:
            span = symbol.span or next(iter(side.types.values())).span
            return Site(key if kind == "method" else owner or symbol.name, span, old=not new)
        struct = side.struct(ir.Ref(owner))
        if kind == "field" and struct and (field := side.field(struct, key)):
            return replace(
                side.sites[side.owner(struct, field).name].at(key, field.span), old=not new
            )
        # An inline type that went is named by where it stood, whatever stands there now.
        was = self._old.sites.get(old.meaning.owner)
        if was and was.path and side.sites[owner].name != was.name:
            return replace(was, old=True)
        return replace(side.sites[owner], old=not new)

    def _is_accounted_for(self, old: Meaning, successor: Meaning, *, lives_on: bool) -> bool:
        """Whether the name went or changed with something that is a break already."""
        kind, owner, key = old
        if kind == "constant":
            return owner not in self._constants
        if kind == "method":
            return (self._senders[owner], key) not in self._new.methods
        if kind == "helper":
            return not lives_on
        if kind == "table":
            return False
        if kind != "type" and isinstance(self._new.types.get(successor.owner), ir.Alias):
            return True  # Its parts are those of what it stands for.
        if owner in self._named_for_file:
            return True
        site = self._old.sites[owner]
        if kind == "field":
            return not self._new.field(self._new.struct(ir.Ref(successor.owner)), key) or (
                not lives_on and site.at(key).name in self._broken
            )
        if kind == "member":
            was, now = self._members[0][owner, key], self._members[1].get((successor.owner, key))
            return now is None or (was != now and owner in self._old.declared)
        if kind == "variant" and key in self._old.types and self._successors.get(key) != key:
            return True
        if site.type in self._old.declared and self._graph.successors.get(site.type) != site.type:
            return True
        if kind == "type" and owner in self._old.declared:
            return not lives_on and site.name in self._broken
        return owner in self._dropped or (not lives_on and site.name in self._broken)


def _successors(graph: Graph) -> dict[str, str]:
    """The new type in the place of each old one, inline types included."""
    old, new = graph.old, graph.new
    successors = dict(graph.successors)
    partners = {before: after for before, after in reversed(graph.visited)}
    places = {_place(it): name for name, it in reversed(new.sites.items())}
    for name in (each for each in old.types if each not in successors):
        site = old.sites[name]
        stayed = name in new.types and _place(new.sites[name]) == _place(site)
        is_kept = name in new.types and (
            (name, name) in graph.visited
            or (stayed and name not in partners)
            or graph.shapes.same(ir.Ref(name), ir.Ref(name))
        )
        in_place = places.get(_place(site)) if site.path else None
        successors[name] = name if is_kept else partners.get(name) or in_place or name
    return successors


def _named_for_file(graph: Graph) -> set[str]:
    """Names that differ only as those of the two sources do, such as `v1.json` and `v2.json`.

    A name that clashes gets its file's name in front.
    """
    olds, news = ({each.file for each in side.types.values()} for side in (graph.old, graph.new))
    if len(olds - news) != 1 or len(news - olds) != 1 or "/" in "".join(olds ^ news):
        return set()
    before, after = (pascal_case(file.partition(".")[0]) for [file] in (olds - news, news - olds))
    return {
        name
        for name in graph.old.types
        if before != after
        and name.startswith(before)
        and after + name.removeprefix(before) in graph.new.types
    }


def _place(site: Site) -> tuple[str, str]:
    return site.name, site.variant


def _members(side: Side) -> dict[tuple[str, str], set[str]]:
    """What the source calls each value of each enum."""
    names: dict[tuple[str, str], set[str]] = {}
    for enum in side.types.values():
        for member in enum.members if isinstance(enum, ir.Enum) else ():
            names.setdefault((enum.name, json.dumps(member.value)), set()).add(member.name)
    return names


def _describe(side: Side, meaning: Meaning) -> str:
    kind, owner, key = meaning
    site = side.sites.get(owner) if kind != "constant" else None
    home = str(site) if site else code(owner)
    match kind:
        case "type":
            return home if owner in side.declared else f"an inline type of {home}"
        case "field":
            return f"the key {code(key)}"
        case "member":
            return f"the value {code(key)}"
        case "variant" | "method":
            return f"the {kind} {code(key)}"
        case "helper":
            return f"the {key} of {home}" if owner else f"the {key}"
    return f"the {kind} {home}"
