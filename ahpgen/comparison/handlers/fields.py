"""Fields, among them the parameters and headers of operations."""

from collections.abc import Collection
from dataclasses import dataclass

from ahpgen.comparison import rules
from ahpgen.comparison.elements import FieldPair
from ahpgen.comparison.flows import Flow, flows_of
from ahpgen.comparison.graph import Graph, victims
from ahpgen.comparison.handlers.types import default_change, deprecated
from ahpgen.comparison.rules import Rule
from ahpgen.ir import Field, Peer, Presence


def handle_fields(graph: Graph) -> None:
    for pair in graph.elements.fields:
        handlers = _Handlers(graph, pair)
        if pair.old and pair.new:
            handlers.presence_changed(pair.old, pair.new)
            handlers.read_only_changed(pair.new)
            handlers.write_only_changed(pair.new)
            handlers.default_changed(pair.old, pair.new)
            deprecated(graph, pair.holders, pair.old.deprecated, pair.new.deprecated, pair.site)
        elif pair.new:
            handlers.field_added(pair.new)
        elif pair.old:
            handlers.field_removed(pair.old)


@dataclass
class _Handlers:
    graph: Graph
    pair: FieldPair

    @property
    def requests(self) -> list[Flow]:
        return [flow for flow in flows_of(self.pair.holders) if flow.is_request]

    @property
    def responses(self) -> list[Flow]:
        return [flow for flow in flows_of(self.pair.holders) if not flow.is_request]

    def _report(self, rule: Rule, message: str, flows: Collection[Flow] | None = None) -> None:
        breaks = None if flows is None else victims(rule, flows)
        self.graph.report(self.pair.holders, rule, self.pair.site, message, breaks)

    def _carrying(self, *, old: bool) -> list[Flow]:
        """The flows that have the field, since `readOnly` and `writeOnly` each leave some out."""
        usage = self.pair.old_usage if old else self.pair.new_usage
        requests = [] if usage.read_only else self.requests
        return requests if usage.write_only else requests + self.responses

    def field_added(self, field: Field) -> None:
        site = self.pair.site
        is_forbidden = not self.graph.new.atoms(field.type)
        flows = self._carrying(old=False)
        if self.pair.is_closed and not is_forbidden:
            message = f"{site} is a new field, which old readers refuse as an unknown key."
            self._report(rules.CLOSED_OBJECT_FIELD_ADDED, message)
        elif field.required and flows:
            self._report(rules.REQUIRED_FIELD_ADDED, f"{site} is a new required field.", flows)
        elif is_forbidden and not self.pair.is_closed:
            self._report(rules.FIELD_FORBIDDEN, f"{site} used to be kept, and is now refused.")
        else:
            self._report(rules.OPTIONAL_FIELD_ADDED, f"{site} is a new optional field.")

    def field_removed(self, field: Field) -> None:
        site = self.pair.site
        flows = self._carrying(old=True)
        requests = [flow for flow in flows if flow.is_request]
        if self.pair.is_closed:
            message = f"The field {site} was removed, and is now refused as an unknown key."
            self._report(rules.CLOSED_OBJECT_FIELD_REMOVED, message)
        elif field.required and flows:
            # Old readers miss it, and what an old request says with it is ignored.
            breaks = {flow.sender.other for flow in flows} | {flow.sender for flow in requests}
            message = f"The required field {site} was removed."
            self.graph.report(
                self.pair.holders, rules.REQUIRED_FIELD_REMOVED, site, message, breaks
            )
        else:
            rule = rules.REQUEST_FIELD_REMOVED if requests else rules.OPTIONAL_FIELD_REMOVED
            self._report(rule, f"The optional field {site} was removed.", requests)

    def presence_changed(self, old: Field, new: Field) -> None:
        site = self.pair.site
        if old.required != new.required:
            # Where only one side has the field, its `readOnly` or `writeOnly` is the finding.
            if flows := set(self._carrying(old=True)) & set(self._carrying(old=False)):
                rule = rules.FIELD_MADE_REQUIRED if new.required else rules.FIELD_MADE_OPTIONAL
                presence = "required" if new.required else "optional"
                self._report(rule, f"{site} is now {presence}.", flows)
        elif old.presence is not new.presence and not self.graph.counterparts(old.type, new.type):
            self._null_meaning_changed(new)

    def _null_meaning_changed(self, new: Field) -> None:
        site = self.pair.site
        validated = [flow for flow in self._carrying(old=True) if flow.is_validated]
        if new.presence is Presence.THREE_STATE:
            self._report(rules.NULL_MEANING_CHANGED, f"In {site}, null now differs from absence.")
        elif validated:
            # As when a PATCH sends null to clear a value.
            self._report(rules.NULL_REFUSED, f"{site} can no longer be null.", validated)
        else:
            self._report(rules.NULL_MEANING_CHANGED, f"In {site}, null is now the same as absence.")

    def read_only_changed(self, new: Field) -> None:
        site = self.pair.site
        is_read_only = self.pair.new_usage.read_only
        if is_read_only == self.pair.old_usage.read_only:
            return
        if is_read_only and self.requests:
            message = f"{site} is now `readOnly`, so a request can no longer set it."
            self._report(rules.FIELD_MADE_READ_ONLY, message, self.requests)
        elif not is_read_only and new.required and self.requests:
            message = f"{site} is no longer `readOnly`, so a request must have it."
            self._report(rules.FIELD_MADE_REQUIRED, message, self.requests)
        else:
            now = "now" if is_read_only else "no longer"
            self._report(rules.FIELD_ACCESS_CHANGED, f"{site} is {now} `readOnly`.")

    def write_only_changed(self, new: Field) -> None:
        site = self.pair.site
        is_write_only = self.pair.new_usage.write_only
        if is_write_only == self.pair.old_usage.write_only:
            return
        if is_write_only and self.responses:
            message = f"{site} is now `writeOnly`, so a response no longer has it."
            self._report(rules.FIELD_MADE_WRITE_ONLY, message, self.responses)
        elif not is_write_only and new.required and self.responses:
            message = f"{site} is no longer `writeOnly`, so a response must have it."
            self._report(rules.FIELD_MADE_REQUIRED, message, self.responses)
        else:
            now = "now" if is_write_only else "no longer"
            self._report(rules.FIELD_ACCESS_CHANGED, f"{site} is {now} `writeOnly`.")

    def default_changed(self, old: Field, new: Field) -> None:
        before, after = self.pair.old_usage.default, self.pair.new_usage.default
        message = default_change(self.pair.old_usage, self.pair.new_usage, self.pair.site)
        if message is None:
            return
        requests = [flow for flow in self._carrying(old=True) if flow.is_request]
        if before and after and requests and not old.required and not new.required:
            self._report(rules.REQUEST_DEFAULT_CHANGED, message, requests)
        else:
            self._report(rules.DEFAULT_CHANGED, message)


def whole_request_removed(flow: Flow, *, was_required: bool) -> tuple[Rule, set[Peer]]:
    """The rule for params or a body that went, and whom that breaks. It is as for a field."""
    ignored = {flow.sender} if flow.is_request else set()
    if was_required:
        return rules.REQUIRED_FIELD_REMOVED, {flow.sender.other, *ignored}
    return rules.REQUEST_FIELD_REMOVED if ignored else rules.OPTIONAL_FIELD_REMOVED, ignored
