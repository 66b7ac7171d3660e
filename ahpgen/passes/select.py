"""Keep the types that were asked for and what they use, less whatever cannot be modelled."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from textwrap import shorten

from ahpgen.diagnostics import Diagnostic, InputError, Report, Span
from ahpgen.draft import Definition, Draft, Exact, Link, Object, Value, parts_of
from ahpgen.graphs import closure
from ahpgen.ir import Omission
from ahpgen.options import ReadOptions, matches
from ahpgen.passes import facts
from ahpgen.wording import count, did_you_mean

_LIST_WIDTH = 160


def select(draft: Draft, options: ReadOptions) -> Draft:
    """Front ends read little more than this keeps, so that the rest can cause no error."""
    if not options.include and not options.skip_unsupported:
        return draft
    by_key = {each.key: each for each in draft.definitions}
    uses = {key: [] if key in draft.unsupported else _uses(each) for key, each in by_key.items()}
    roots = _roots(draft, options.include)
    reached = closure(roots, uses.__getitem__)
    culprits = _culprits([key for key in reached if key in draft.unsupported], uses, by_key)
    kept = closure([key for key in roots if key not in culprits], uses.__getitem__)

    def omission(key: str) -> Omission:
        holder, faulty = culprits[key]
        error = draft.unsupported[faulty]
        return Omission(
            name=by_key[key].full_name,
            reason=error.message,
            span=error.span or by_key[faulty].span,
            needs=None if holder == key else by_key[holder].full_name,
        )

    # A helper that no source exports is listed only if the fault is its own.
    listed = {key for key in reached if by_key[key].exported} | set(roots)
    listed |= {holder for holder, _ in culprits.values()}
    types = [omission(key) for key in culprits if key in reached and key in listed]
    names = {by_key[key].full_name for key in kept}
    others = [each for each in draft.left_out if each.field is None or each.name in names]
    left_out: dict[str, Omission] = {}
    for each in (*types, *others):
        left_out.setdefault(str(each), each)
    return replace(
        draft,
        definitions=[each for each in draft.definitions if each.key in kept],
        left_out=list(left_out.values()),
    )


def _uses(definition: Definition) -> list[str]:
    keys = (
        part.key if isinstance(part, Link) else part.enum
        for part in parts_of(definition.shape)
        if isinstance(part, Link | Exact)
    )
    return [key for key in dict.fromkeys(keys) if key]


def _roots(draft: Draft, patterns: Sequence[str]) -> list[str]:
    """A pattern looks among the types that no source exports only if it matches no other."""
    declared = [each for each in draft.definitions if not each.synthetic]
    if not patterns:
        public = {each.key for each in declared if each.exported} | draft.extras
        return [each.key for each in draft.definitions if each.key in public]
    roots = []
    for pattern in patterns:
        found = [each for each in declared if matches([pattern], each.name, each.namespace)]
        roots += [each for each in found if each.exported] or found
    return [each.key for each in roots]


def _culprits(
    faulty: list[str], uses: Mapping[str, list[str]], by_key: Mapping[str, Definition]
) -> dict[str, tuple[str, str]]:
    """For each definition that must go, the declared type to blame and the one with the fault."""
    users = defaultdict(list)
    for key, used in uses.items():
        for each in used:
            users[each].append(key)
    culprits = {key: (key, key) for key in faulty}
    pending = list(faulty)
    for key in pending:
        holder, cause = culprits[key]
        for user in users[key]:
            if user not in culprits:
                culprits[user] = (user if by_key[holder].synthetic else holder), cause
                pending.append(user)
    return {key: found for key, found in culprits.items() if not by_key[key].synthetic}


def wanted_values(values: Sequence[Value], options: ReadOptions) -> list[Value]:
    """The protocol's version belongs to any part of it."""
    return [
        each
        for each in values
        if options.includes(each.name, each.namespace) or each.name.endswith(facts.VERSION_NAME)
    ]


def blame(errors: Sequence[Diagnostic], draft: Draft) -> dict[str, Diagnostic]:
    """The definitions that a later pass's errors lie in, or nothing if one lies elsewhere."""
    holders: dict[Span | None, list[str]] = defaultdict(list)
    for each in draft.definitions:
        objects = (part for part in parts_of(each.shape) if isinstance(part, Object))
        for span in (each.span, *(found.span for part in objects for found in part.properties)):
            holders[span].append(each.key)
    if not all(error.span in holders for error in errors):
        return {}
    return {key: error for error in errors for key in holders[error.span]}


# Telling the user


def report_selection(draft: Draft, options: ReadOptions, report: Report) -> None:
    """`draft` is what `select` kept. With nothing in it, the reasons are errors."""
    is_empty = not draft.definitions and not draft.left_out
    errors = []
    for pattern in _unmatched(draft, options.include):
        hint = did_you_mean(pattern, sorted(draft.unread), 3) or "Use the name in the source."
        miss = Diagnostic(f"`{pattern}` is included, but matches no type", hint=hint)
        if is_empty:
            errors.append(miss)
        elif not options.tags_may_miss:
            report.warning(miss.message, hint=hint)
    if not draft.definitions:
        hint = "Nothing else is left. `overrides:` in ahpgen.yaml can give a field another type."
        errors += [
            Diagnostic(f"`{each}` is left out: {each.reason}", each.span, hint)
            for each in draft.left_out
            if each.needs is None
        ]
    if errors and not (draft.values and _includes_constant(draft, options)):
        raise InputError(*errors)
    if draft.left_out:
        hint = "`ahpgen inspect` says why, given the same sources and options."
        report.warning(f"left out as unsupported: {_summary(draft.left_out)}", hint=hint)


def report_unused_overrides(draft: Draft, options: ReadOptions, report: Report) -> None:
    for entry in () if options.tags_may_miss else options.overrides.keys() - draft.overridden:
        # A built-in has no declaration, so only a type that is read can show that it is used.
        if not draft.may_lack(entry) and not (options.include and "." not in entry):
            report.warning(
                f"`overrides` names `{entry}`, which is no type or field of the sources",
                options.places.get(("overrides", entry)),
                did_you_mean(entry, _entries(draft)) or "Write it as `Type` or `Type.field`.",
            )


def _entries(draft: Draft) -> Iterator[str]:
    for each in draft.definitions:
        yield each.full_name
        if isinstance(each.shape, Object):
            yield from (f"{each.full_name}.{field.name}" for field in each.shape.properties)


def _includes_constant(draft: Draft, options: ReadOptions) -> bool:
    return any(options.includes(each.name, each.namespace) for each in draft.values)


def _unmatched(draft: Draft, patterns: Sequence[str]) -> Iterator[str]:
    names = [(each.name, each.namespace) for each in draft.definitions if not each.synthetic]
    names += [(each.name, each.namespace) for each in draft.values]
    for each in draft.left_out:
        *namespace, name = each.name.split(".")
        names += [(each.name, ()), (name, tuple(namespace))]
    for pattern in patterns:
        if not any(matches([pattern], *name) for name in names):
            yield pattern


def _summary(left_out: Sequence[Omission]) -> str:
    groups = {
        "type": [str(each) for each in left_out if each.field is None],
        "optional field": [str(each) for each in left_out if each.field is not None],
    }
    return " and ".join(
        f"{count(len(names), noun)} ({shorten(', '.join(names), _LIST_WIDTH, placeholder=' ...')})"
        for noun, names in groups.items()
        if names
    )
