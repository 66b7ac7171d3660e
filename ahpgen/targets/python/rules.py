"""Constraints as the rules that strict reading applies, and those that it cannot."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ahpgen import ir
from ahpgen.constraints import rules as schema_rules
from ahpgen.constraints.rules import DEFS, EXACT, NOTES, ONE_OF, UNCHECKED
from ahpgen.constraints.typed import is_only_format, to_rules
from ahpgen.diagnostics import Report
from ahpgen.patterns import PatternError, to_python


class Rules:
    """Collects the patterns and schemas that the rules refer to."""

    def __init__(self) -> None:
        self.patterns: dict[str, str] = {}
        self.schemas: dict[str, Any] = {}
        self._names: dict[tuple[int, str], str] = {}
        self._pending: list[tuple[str, Mapping[str, Any]]] = []

    def schemas_of(self, constraints: ir.Constraints) -> list[dict[str, Any]]:
        """Each rule that can be applied."""
        formats = [{"format": constraints.format}] if constraints.format else []
        if is_only_format(constraints):
            return formats
        usable = (each for each in to_rules(constraints, exact=True) if not _fault(each))
        schemas = [self._copy(each.schema, each.referenced) for each in usable]
        while self._pending:
            name, referenced = self._pending.pop()
            self.schemas[name] = self._copy(self.schemas[name], referenced)
        return [*filter(None, schemas), *formats]

    def add_pattern(self, pattern: str) -> bool:
        """Whether it can be applied."""
        try:
            self.patterns[pattern] = to_python(pattern)
        except PatternError:
            return False
        return True

    def _copy(self, schema: Any, referenced: Mapping[str, Any]) -> Any:
        """Without its notes, and with each reference as a bare name."""
        if not isinstance(schema, dict):
            return schema
        for pattern in _patterns_of(schema):
            self.add_pattern(pattern)
        copy: dict[str, Any] = {}
        for keyword, value in schema.items():
            if keyword == "$ref":
                copy[keyword] = self._name(value.removeprefix(DEFS), referenced)
            elif keyword == EXACT:
                copy["allOf"] = [self._copy(value, referenced)]
            elif keyword in NOTES:
                continue
            elif keyword in schema_rules.HOLDS_ONE:
                copy[keyword] = self._copy(value, referenced)
            elif keyword in schema_rules.HOLDS_LIST:
                copy[keyword] = [self._copy(each, referenced) for each in value]
            elif keyword in schema_rules.HOLDS_TABLE:
                copy[keyword] = {key: self._copy(each, referenced) for key, each in value.items()}
            else:
                copy[keyword] = value
        return copy

    def _name(self, name: str, referenced: Mapping[str, Any]) -> str:
        if (id(referenced), name) not in self._names:
            unique = f"{name}{len(self._names)}" if name in self.schemas else name
            self._names[id(referenced), name] = unique
            self.schemas[unique] = referenced[name]
            self._pending.append((unique, referenced))
        return self._names[id(referenced), name]


def rivals(protocol: ir.Protocol, type_: ir.Type) -> list[list[ir.Type]]:
    """The members of a union, in groups of which a `oneOf` lets a value fit only one.

    A tag chooses among those of the first group, whatever else the value would fit.
    """
    resolved = protocol.resolve(type_)
    union = protocol.declaration(resolved.inner if isinstance(resolved, ir.Nullable) else resolved)
    if not isinstance(union, ir.Union):
        return []
    cases = union.switch.cases if union.switch else ()
    tagged = [*dict.fromkeys(each for _, to in cases for each in ir.members_of(to))]
    others = [[each] for each in union.members if each not in tagged]
    return [tagged, *others] if tagged else others


def report_unchecked(protocol: ir.Protocol, report: Report) -> None:
    for declaration in protocol.types.values():
        _report(protocol, ir.Ref(declaration.name), declaration.constraints, report)
        for each in declaration.fields if isinstance(declaration, ir.Struct) else ():
            _report(protocol, each.type, each.constraints, report)


def _report(
    protocol: ir.Protocol, type_: ir.Type, constraints: ir.Constraints, report: Report
) -> None:
    if constraints is ir.UNCONSTRAINED or is_only_format(constraints):
        return
    for rule in to_rules(replace(constraints, items=None, values=None), exact=True):
        reason = _fault(rule)
        if rule.keyword == UNCHECKED and _is_lost(rule.schema[UNCHECKED], constraints):
            reason = "it has no place in the models, or a reference in it leads nowhere"
        elif rule.keyword == ONE_OF and not _tells_branches_apart(protocol, type_, constraints):
            reason = "the branches of this `oneOf` are one type in the models"
        if reason:
            message = f"`strict=True` in Python will not check this constraint: {reason}"
            hint = "`ahpgen validate` gives the source's own verdict."
            report.warning(message, rule.span, hint, kind="unchecked in Python")
    resolved = protocol.resolve(type_)
    inner = resolved.inner if isinstance(resolved, ir.Nullable) else resolved
    if constraints.items:
        item = inner.item if isinstance(inner, ir.ArrayOf) else ir.Primitive.ANY
        _report(protocol, item, constraints.items, report)
    if constraints.values:
        value = inner.value if isinstance(inner, ir.MapOf) else ir.Primitive.ANY
        _report(protocol, value, constraints.values, report)


def _tells_branches_apart(
    protocol: ir.Protocol, type_: ir.Type, constraints: ir.Constraints
) -> bool:
    if constraints.exact:
        return True
    kinds = [
        {kind for it in each for kind in protocol.kinds(it)} for each in rivals(protocol, type_)
    ]
    is_tagged = any(len(each) > 1 for each in rivals(protocol, type_))
    return is_tagged or sum(map(len, kinds)) > len(set[ir.Kind]().union(*kinds))


def _fault(rule: ir.SchemaRule) -> str | None:
    """Why a pattern in it cannot be applied."""
    pending = [rule.schema, *schema_rules.reached([rule]).values()]
    for schema in pending:
        try:
            for pattern in _patterns_of(schema):
                to_python(pattern)
        except PatternError as error:
            return str(error)
        pending += schema_rules.subschemas(schema)
    return None


def _patterns_of(schema: Any) -> list[str]:
    if not isinstance(schema, dict):
        return []
    own = [schema["pattern"]] if "pattern" in schema else []
    return [*own, *schema.get("patternProperties", ())]


def _is_lost(schema: Any, constraints: ir.Constraints) -> bool:
    """The copy of a whole `oneOf` has the branches that it repeats."""
    is_copied = constraints.exact and isinstance(schema, dict) and schema.keys() == {"oneOf"}
    return not is_copied and _may_refuse(schema)


def _may_refuse(schema: Any) -> bool:
    """Whether it is more than notes, such as a `format` in each branch of a choice."""
    if not isinstance(schema, dict):
        return not schema
    others = schema.keys() - NOTES - schema_rules.HOLDS_LIST - {"items", "additionalProperties"}
    return bool(others) or any(map(_may_refuse, schema_rules.subschemas(schema)))
