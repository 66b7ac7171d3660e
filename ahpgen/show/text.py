"""The IR as lines of text, with types spelt much as TypeScript spells them."""

import json
from collections.abc import Iterator, Sequence
from textwrap import shorten, wrap

from ahpgen import ir
from ahpgen.show.data import KINDS, constraints_data
from ahpgen.wording import count

_WIDTH = 100
_SUMMARY_WIDTH = 70
_WIDEST_COLUMN = 48


def overview(protocol: ir.Protocol) -> Iterator[str]:
    """One line for each declaration, under the file that it came from."""
    by_file: dict[str, list[ir.Named]] = {}
    for named in (*protocol.types.values(), *protocol.constants, *protocol.method_maps):
        by_file.setdefault(named.file, []).append(named)
    for file, declared in by_file.items():
        yield file
        yield from _table([(each.name, _kind(each), _in_brief(each)) for each in declared])
        yield ""
    if protocol.operations:
        yield "Operations"
        yield from _table([_operation_row(each) for each in protocol.operations])
        yield ""
    if protocol.left_out:
        yield "Left out"
        yield from _table([(str(each), _why(each)) for each in protocol.left_out])
        yield ""
    totals = {
        "type": protocol.types,
        "constant": protocol.constants,
        "method": [method for each in protocol.method_maps for method in each.methods],
        "operation": protocol.operations,
        "action": protocol.actions,
        "error code": protocol.error_codes,
    }
    counts = ", ".join(count(len(found), noun) for noun, found in totals.items() if found)
    yield f"Protocol {protocol.version}: {counts}" if protocol.version else counts


def describe(named: ir.Named, protocol: ir.Protocol) -> Iterator[str]:
    """All that is known of one declaration."""
    yield f"{_kind(named)} {named.name}  ({named.span})"
    tags = [f"@{tag} {value}".rstrip() for tag, value in named.doc.tags]
    prose = "\n".join([named.doc.text, *tags]).strip().splitlines()
    users = [name for name, each in protocol.types.items() if named.name in ir.names_used_by(each)]
    used_by = wrap(f"Used by {', '.join(users)}", _WIDTH) if users else []
    spellings = (named.name, *named.source_names) if isinstance(named, ir.NamedType) else ()
    dropped = [explain(each) for each in protocol.left_out if each.field and each.name in spellings]
    rules = list(_constraints(named))
    for block in (
        [f"  {line}".rstrip() for line in prose],
        list(_body(named)),
        rules,
        dropped,
        used_by,
    ):
        if block:
            yield from ("", *block)


def explain(omission: ir.Omission) -> str:
    return f"{omission} is left out: {_why(omission)}"


def _why(omission: ir.Omission) -> str:
    needs = f"it needs {omission.needs}: " if omission.needs else ""
    return f"{needs}{omission.reason}  ({omission.span})"


def spell(type_: ir.Type) -> str:
    match type_:
        case ir.Primitive():
            return type_.value
        case ir.Literal(value):
            return _json(value)
        case ir.Ref(name):
            return name
        case ir.EnumSubset(enum, values):
            return f"{enum}({' | '.join(map(_json, values))})"
        case ir.ArrayOf(item):
            inner = spell(item)
            return f"({inner})[]" if " " in inner else f"{inner}[]"
        case ir.MapOf(value, keyed) if keyed:
            parts = [f"[`{each.written}`]: {spell(each.type)}" for each in keyed]
            return f"{{{'; '.join(parts)}; [other keys]: {spell(value)}}}"
        case ir.MapOf(value):
            return f"Record<string, {spell(value)}>"
        case ir.TupleOf(items, required, rest, middle, last):
            parts = [_optional(spell(item), index < required) for index, item in enumerate(items)]
            parts += [f"...{spell(ir.ArrayOf(middle or rest))}"] if rest else []
            return f"[{', '.join([*parts, *map(spell, last)])}]"
        case ir.Nullable(inner):
            return f"{spell(inner)} | null"


def _kind(named: ir.Named) -> str:
    kind = KINDS[type(named)].replace("_", " ")
    if isinstance(named, ir.StringEnum | ir.IntegerEnum | ir.Union):
        return f"{'open' if named.open else 'closed'} {kind}"
    return kind


def _in_brief(named: ir.Named) -> str:
    match named:
        case ir.Struct():
            return count(len(named.fields), "field")
        case ir.Union() if named.tag:
            return f"{count(len(named.members), 'member')}, by {_json(named.tag)}"
        case ir.StringEnum() | ir.IntegerEnum() | ir.Bitset() | ir.Union():
            return count(len(named.members), "member")
        case ir.Alias():
            return spell(named.type)
        case ir.Constant():
            return shorten(_json(named.value), _SUMMARY_WIDTH, placeholder=" ...")
        case ir.MethodMap():
            return f"{count(len(named.methods), 'method')}, sent by the {named.sender}"
    return ""


def _body(named: ir.Named) -> Iterator[str]:
    match named:
        case ir.Struct():
            rows = [_field_row(field) for field in named.fields]
            rows += ((f"[`{each.written}`]", spell(each.type), "") for each in named.keyed)
            if named.extra is not ir.Primitive.ANY:
                rows.append(("[other keys]", spell(named.extra), ""))
            yield from _table(rows)
        case ir.StringEnum() | ir.IntegerEnum() | ir.Bitset():
            yield from _table([(m.name, _json(m.value), _about(m)) for m in named.members])
        case ir.Union():
            routes = [row for kind, to in named.routes for row in _routes(kind, to, "")]
            if named.outlines:
                routes.append(("object like no member", "-> the unknown variant"))
            yield from _table(routes)
        case ir.Alias():
            yield f"  {spell(named.type)}"
        case ir.Constant():
            yield from (f"  {line}" for line in _json(named.value, indent=2).split("\n"))
        case ir.MethodMap():
            yield from _table([_method_row(method) for method in named.methods])


def _constraints(named: ir.Named) -> Iterator[str]:
    if not isinstance(named, ir.NamedType):
        return
    if notes := _notes(named):
        yield f"  {notes}"
    fields = named.fields if isinstance(named, ir.Struct) else ()
    held = ((f"constraint on {each.name}", each.constraints) for each in fields)
    for subject, constraints in (("constraint", named.constraints), *held):
        for name, value in constraints_data(constraints).items():
            if not isinstance(value, ir.Scalar):
                shown = shorten(_json({name: value}), _SUMMARY_WIDTH, placeholder=" ...")
                yield f"  {subject}: {shown}"


def _field_row(field: ir.Field) -> tuple[str, str, str]:
    notes = ["[sensitive]" if field.sensitive else "", _notes(field), _about(field)]
    key = _optional(field.name, field.required)
    return key, spell(field.type), " ".join(filter(None, notes))


def _optional(text: str, required: bool) -> str:
    return text if required else f"{text}?"


def _about(part: ir.Field | ir.Member) -> str:
    return f"{f'[as {part.rename}] ' if part.rename else ''}{_summary(part.doc)}"


def _method_row(method: ir.Method) -> tuple[str, str, str]:
    params = _optional(spell(method.params), method.params_required) if method.params else ""
    return method.name, params, f"-> {spell(method.result)}" if method.result else "(notification)"


def _operation_row(operation: ir.Operation) -> tuple[str, str]:
    sent = [spell(each.type) for each in operation.parameters]
    sent += [spell(each.type) for each in operation.body.contents] if operation.body else []
    answers = [
        f"{each.status} {spell(each.contents[0].type)}" if each.contents else each.status
        for each in operation.responses
    ]
    return operation.title, f"{', '.join(dict.fromkeys(sent))} -> {', '.join(answers)}".strip()


def _routes(label: str, dispatch: ir.Dispatch, indent: str) -> Iterator[tuple[str, str]]:
    match dispatch:
        case ir.Pick(member):
            yield indent + label, f"-> {spell(member)}"
        case ir.BestFit(members):
            yield indent + label, f"-> best fit of {', '.join(map(spell, members))}"
        case ir.Switch():
            yield f"{indent}{label}, by {_json(dispatch.key)}:", ""
            branches = [(_json(tag.value), then) for tag, then in dispatch.cases]
            fallbacks = (("absent", dispatch.absent), ("otherwise", dispatch.otherwise))
            for case, then in branches + [(case, then) for case, then in fallbacks if then]:
                yield from _routes(case, then, f"{indent}  ")
            if dispatch.unknown_kinds:
                others = " or ".join(dispatch.unknown_kinds)
                yield f"{indent}  any other {others}", "-> the unknown variant"


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [
        max((len(cell) for cell in column if len(cell) <= _WIDEST_COLUMN), default=0)
        for column in zip(*rows, strict=True)
    ]
    for row in rows:
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        yield f"  {'  '.join(cells)}".rstrip()


def _notes(described: ir.Field | ir.NamedType) -> str:
    """The constraints that are short, the default, and which way it travels."""
    usage = described.usage
    notes = [
        name if value is True else f"{name} {value}"
        for name, value in constraints_data(described.constraints).items()
        if isinstance(value, ir.Scalar)
    ]
    if usage.default:
        notes.append(f"default {shorten(usage.default.text, _SUMMARY_WIDTH, placeholder=' ...')}")
    if usage.read_only:
        notes.append("read-only")
    if usage.write_only:
        notes.append("write-only")
    return " ".join(f"[{each}]" for each in notes)


def _summary(doc: ir.Doc) -> str:
    return shorten(doc.text.partition("\n\n")[0], _SUMMARY_WIDTH, placeholder=" ...")


def _json(value: ir.Json, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)
