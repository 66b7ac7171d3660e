"""Compare two objects, field by field."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from functools import cached_property

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.constraints.checks import VALUES
from ahpgen.comparison.elements import FieldPair
from ahpgen.comparison.findings import Site
from ahpgen.comparison.flows import Pair
from ahpgen.comparison.graph import Graph
from ahpgen.comparison.match.likeness import ALIKE
from ahpgen.comparison.match.pairing import Clues, name_clues, pair_off
from ahpgen.comparison.side import PAYLOAD_KEYS, Side
from ahpgen.comparison.walk.constraints import Checks, compare_checks
from ahpgen.comparison.walk.types import Values
from ahpgen.ir import Field, Primitive


class Structs:
    def __init__(self, graph: Graph, pair: Pair, old: ir.Struct, new: ir.Struct) -> None:
        self._graph = graph
        self._pair = pair
        self._old = old
        self._new = new
        self._values = Values(graph, pair)

    def compare(self) -> None:
        olds = {field.name: field for field in self._old.fields}
        news = {field.name: field for field in self._new.fields}
        self.compare_fields(olds, news)
        site = self._pair.site
        checks = Checks.of(self._old, self._new)
        self._values.compare(
            self._old.extra, self._new.extra, site.at(VALUES), checks.inside(VALUES)
        )
        if self._old.keyed or self._new.keyed:
            before, after = (ir.MapOf(Primitive.ANY, it.keyed) for it in (self._old, self._new))
            self._values.compare(before, after, site)
        keys = olds.keys() ^ news.keys()
        compare_checks(self._graph, self._pair, checks.outside([VALUES]), site, field_keys=keys)

    def compare_fields(self, olds: Mapping[str, Field], news: Mapping[str, Field]) -> None:
        """Each side's fields, by what identifies them on the wire."""
        for key, field in news.items():
            if key in olds:
                self._kept(olds[key], field, self._site(olds[key], field))
        if olds.keys() == news.keys():
            return
        lost = [field for key, field in olds.items() if key not in news]
        found = [field for key, field in news.items() if key not in olds]
        renamed = pair_off(lost, found, self._rename_score, self._clues(0), self._clues(1))
        for old, new in renamed.pairs:
            site = self._site(old, new)
            message = f"{site} used to have the key {code(old.name)}."
            self._graph.report(self._pair, rules.FIELD_RENAMED, site, message)
            self._kept(old, new, site)
            self._graph.dropped.append(old.type)
        for field in renamed.found:
            self._added(field)
        for field in renamed.lost:
            self._removed(field)

    def _record(
        self, old: Field | None, new: Field | None, site: Site, *, is_closed: bool = False
    ) -> None:
        fields = FieldPair(
            site=site,
            old=old,
            new=new,
            old_usage=self._graph.old.usage(old) if old else ir.ANY_USAGE,
            new_usage=self._graph.new.usage(new) if new else ir.ANY_USAGE,
            presences=(old.presence if old else None, new.presence if new else None),
            is_closed=is_closed,
        )
        self._graph.elements.add_field(fields, self._pair)

    def _kept(self, old: Field, new: Field, site: Site) -> None:
        graph = self._graph
        before = (old.presence, old.deprecated, graph.old.usage(old))
        if before != (new.presence, new.deprecated, graph.new.usage(new)):
            self._record(old, new, site)
        restates_a_method = new.name in PAYLOAD_KEYS and graph.new.is_envelope(self._pair.new)
        if new.name in self._pair.tags:
            compare_checks(graph, self._pair, Checks.of(old, new), site)
        elif not restates_a_method:
            nulls = old.required and new.required
            self._values.compare(old.type, new.type, site, Checks.of(old, new), nulls=nulls)

    def _added(self, field: Field) -> None:
        graph = self._graph
        site = self._site(None, field)
        is_closed = self._refuses(graph.old, self._old, field) and not graph.new.refuses_key(
            self._new, field.name
        )
        self._record_one_sided(None, field, site, is_closed)
        if not graph.reader(graph.old).reads(self._old.extra, field.type):
            message = f"{site} has values that the old index signature refuses."
            graph.report(self._pair, rules.TYPE_WIDENED, site, message)

    def _removed(self, field: Field) -> None:
        graph = self._graph
        site = self._site(field, None)
        was_sent = graph.old.atoms(field.type) and not graph.old.refuses_key(self._old, field.name)
        is_closed = bool(was_sent) and self._refuses(graph.new, self._new, field)
        self._record_one_sided(field, None, site, is_closed)
        graph.dropped.append(field.type)
        if not graph.reader(graph.new).reads(self._new.extra, field.type):
            message = f"{site} had values that the new index signature refuses."
            graph.report(self._pair, rules.TYPE_NARROWED, site, message)

    def _record_one_sided(
        self, old: Field | None, new: Field | None, site: Site, is_closed: bool
    ) -> None:
        """A required field of a closed object is two elements, as it breaks both of its ends."""
        field = new or old
        assert field is not None
        if field.required or not (is_closed or field.name in self._pair.closed_keys):
            self._record(old, new, site)
        if is_closed:
            # A subtype may be closed while the base that has the field is not.
            own = self._pair.site.at(field.name, new.span if new else None)
            self._record(old, new, site if self._graph.closed else own, is_closed=True)

    def _refuses(self, side: Side, struct: ir.Struct, unknown: Field) -> bool:
        is_closed = self._graph.closed and struct.extra is Primitive.ANY and not struct.allows_extra
        return is_closed or side.refuses_key(struct, unknown.name)

    @cached_property
    def _positions(self) -> list[dict[str, int]]:
        return [{f.name: at for at, f in enumerate(it.fields)} for it in (self._old, self._new)]

    def _clues(self, side: int) -> Clues[Field]:
        return lambda it: [self._positions[side][it.name], it.doc.text, *name_clues(it.name)]

    def _rename_score(self, old: Field, new: Field) -> float:
        """A renamed key keeps its type, and its comment, its place or most of its name."""
        graph = self._graph
        same_type = graph.shapes.same(old.type, new.type) or graph.counterparts(old.type, new.type)
        if old.required != new.required or not same_type or old.type is Primitive.NEVER:
            return 0
        in_place = self._positions[0][old.name] == self._positions[1][new.name]
        if old.doc.text and old.doc.text == new.doc.text:
            return 4 if in_place else 3
        ratio = SequenceMatcher(None, old.name.casefold(), new.name.casefold()).ratio()
        undescribed = not (old.doc.text and new.doc.text)
        if ratio < ALIKE and not (in_place and undescribed):
            return 0
        return 1.001 + ratio if in_place else 1 + ratio

    def _site(self, old: Field | None, new: Field | None) -> Site:
        """An inherited field's change belongs to the base, if it was the base that changed."""
        graph = self._graph
        home = self._pair.site
        field = new or old
        assert field is not None
        if self._pair.anchor:
            return home.at(field.name)
        old_base = graph.old.owner(self._old, old) if old else self._old
        new_base = graph.new.owner(self._new, new) if new else self._new
        if new is None:
            successor = graph.successors.get(old_base.name)
            if (
                successor
                and old_base is not self._old
                and not _has(graph.new, successor, field.name)
            ):
                home = graph.new.sites[successor]
            return home.at(field.name)
        is_inherited = new_base is not self._new and (
            old_base is not self._old
            if old
            else not _has(graph.old, graph.predecessors.get(new_base.name), field.name)
        )
        return (graph.new.sites[new_base.name] if is_inherited else home).at(new.name, new.span)


def _has(side: Side, name: str | None, key: str) -> bool:
    struct = side.struct(ir.Ref(name)) if name else None
    return side.field(struct, key) is not None
