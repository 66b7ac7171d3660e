"""Compare two objects, field by field."""

from difflib import SequenceMatcher
from functools import cached_property

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.changes.checks import VALUES
from ahpgen.comparison.changes.constraints import Checks, compare_checks
from ahpgen.comparison.changes.types import Values
from ahpgen.comparison.findings import Site
from ahpgen.comparison.graph import Graph, Pair
from ahpgen.comparison.match.likeness import ALIKE
from ahpgen.comparison.match.pairing import Clues, name_clues, pair_off
from ahpgen.comparison.side import PAYLOAD_KEYS, Side
from ahpgen.ir import Field, Presence, Primitive


class Structs:
    def __init__(self, graph: Graph, pair: Pair, old: ir.Struct, new: ir.Struct) -> None:
        self._graph, self._pair, self._old, self._new = graph, pair, old, new
        self._values = Values(graph, pair)

    def compare(self) -> None:
        olds = {field.name: field for field in self._old.fields}
        news = {field.name: field for field in self._new.fields}
        lost = [field for field in self._old.fields if field.name not in news]
        found = [field for field in self._new.fields if field.name not in olds]
        for name, field in news.items():
            if name in olds:
                self._kept(olds[name], field, self._site(olds[name], field))
        renamed = pair_off(lost, found, self._rename_score, *map(self._clues, (0, 1)))
        for old, new in renamed.pairs:
            site = self._site(old, new)
            message = f"{site} used to have the key {code(old.name)}."
            self._note(rules.FIELD_RENAMED, site, message)
            self._kept(old, new, site)
            self._graph.dropped.append(old.type)
        for field in renamed.found:
            self._added(field)
        for field in renamed.lost:
            self._removed(field)
        site, checks = self._pair.site, Checks.of(self._old, self._new)
        self._values.compare(
            self._old.extra, self._new.extra, site.at(VALUES), checks.inside(VALUES)
        )
        if self._old.keyed or self._new.keyed:
            before, after = (ir.MapOf(Primitive.ANY, it.keyed) for it in (self._old, self._new))
            self._values.compare(before, after, site)
        keys = olds.keys() ^ news.keys()
        compare_checks(self._graph, self._pair, checks.outside([VALUES]), site, reported_keys=keys)

    def _note(self, rule: rules.Rule, site: Site, message: str) -> None:
        self._graph.note(self._pair, rule, site, message)

    def _kept(self, old: Field, new: Field, site: Site) -> None:
        if old.required and not new.required:
            self._note(rules.FIELD_MADE_OPTIONAL, site, f"{site} is now optional.")
        elif new.required and not old.required:
            self._note(rules.FIELD_MADE_REQUIRED, site, f"{site} is now required.")
        elif old.presence is not new.presence and not self._shares_type(old, new):
            now = "differs from" if new.presence is Presence.THREE_STATE else "is the same as"
            self._note(rules.NULL_MEANING_CHANGED, site, f"In {site}, null now {now} absence.")
        note_deprecation(self._graph, self._pair, old.doc, new.doc, site)
        restates_a_method = new.name in PAYLOAD_KEYS and self._graph.new.is_envelope(self._pair.new)
        if new.name in self._pair.matched_keys:
            compare_checks(self._graph, self._pair, Checks.of(old, new), site)
        elif not restates_a_method:
            nulls = old.required and new.required
            self._values.compare(old.type, new.type, site, Checks.of(old, new), nulls=nulls)

    def _shares_type(self, old: Field, new: Field) -> bool:
        return self._graph.counterparts(old.type, new.type) is not None

    def _added(self, field: Field) -> None:
        graph, site = self._graph, self._site(None, field)
        is_forbidden = not graph.new.atoms(field.type)
        was_refused = self._refuses(graph.old, self._old, field)
        if field.required:
            self._note(rules.REQUIRED_FIELD_ADDED, site, f"{site} is a new required field.")
        if was_refused and not is_forbidden and not graph.new.refuses_key(self._new, field.name):
            site = site if graph.closed else self._pair.site.at(field.name, field.span)
            message = f"{site} is a new field, which old readers refuse as an unknown key."
            self._note(rules.CLOSED_OBJECT_FIELD_ADDED, site, message)
        elif is_forbidden and not was_refused and not field.required:
            self._note(rules.FIELD_FORBIDDEN, site, f"{site} used to be kept, and is now refused.")
        elif not field.required:
            self._note(rules.OPTIONAL_FIELD_ADDED, site, f"{site} is a new optional field.")
        if not graph.old_reader.reads(self._old.extra, field.type):
            message = f"{site} has values that the old index signature refuses."
            self._note(rules.TYPE_WIDENED, site, message)

    def _removed(self, field: Field) -> None:
        graph, site = self._graph, self._site(field, None)
        was_sent = graph.old.atoms(field.type) and not graph.old.refuses_key(self._old, field.name)
        is_refused = was_sent and self._refuses(graph.new, self._new, field)
        if field.required or not is_refused:
            rule = rules.REQUIRED_FIELD_REMOVED if field.required else rules.OPTIONAL_FIELD_REMOVED
            presence = "required" if field.required else "optional"
            self._note(rule, site, f"The {presence} field {site} was removed.")
        if is_refused:
            site = site if graph.closed else self._pair.site.at(field.name)
            message = f"The field {site} was removed, and is now refused as an unknown key."
            self._note(rules.CLOSED_OBJECT_FIELD_REMOVED, site, message)
        graph.dropped.append(field.type)
        if not graph.new_reader.reads(self._new.extra, field.type):
            message = f"{site} had values that the new index signature refuses."
            self._note(rules.TYPE_NARROWED, site, message)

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
        same_type = self._graph.shapes.same(old.type, new.type) or self._shares_type(old, new)
        if old.required != new.required or not same_type or old.type is Primitive.NEVER:
            return 0
        in_place = self._positions[0][old.name] == self._positions[1][new.name]
        if old.doc.text and old.doc.text == new.doc.text:
            return 3 + in_place
        ratio = SequenceMatcher(None, old.name.casefold(), new.name.casefold()).ratio()
        undescribed = not (old.doc.text and new.doc.text)
        return 1 + ratio + in_place / 1000 if ratio >= ALIKE or (in_place and undescribed) else 0

    def _site(self, old: Field | None, new: Field | None) -> Site:
        """An inherited field's change belongs to the base, if it was the base that changed."""
        graph, home = self._graph, self._pair.site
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


def note_deprecation(graph: Graph, pair: Pair, old: ir.Doc, new: ir.Doc, site: Site) -> None:
    if new.has("deprecated") and not old.has("deprecated"):
        graph.note(pair, rules.DEPRECATED, site, f"{site} is deprecated.")
