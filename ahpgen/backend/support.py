"""The one check for what a language cannot hold. Nothing is left out in silence."""

import json
import re
from collections.abc import Iterator

from ahpgen import ir
from ahpgen.backend.language import Language
from ahpgen.diagnostics import Diagnostic, InputError, Span

_SURROGATE = re.compile("[\ud800-\udfff]")


def check_support(language: Language, protocol: ir.Protocol) -> None:
    """Raises `InputError` with every part of the protocol that the language has no room for."""
    hint = f"List it under `exclude` in the config, or leave out the {language.name} target."
    faults = [fault for each in protocol.types.values() for fault in _too_large(each, language)]
    if not (language.holds_half_surrogates and language.holds_large_literals):
        for subject, value, span in _values(protocol):
            if type(value) is int and language.integers and not language.holds_large_literals:
                faults += _out_of_range(
                    subject, str(value), value, language.integers, language, span
                )
            elif (
                isinstance(value, str)
                and not language.holds_half_surrogates
                and _SURROGATE.search(value)
            ):
                problem = (
                    f"a {language.name} string cannot hold the half surrogate pair in {value!a:.80}"
                )
                faults.append((f"{problem}, which `{subject}` has", span))
    if faults:
        raise InputError(*(Diagnostic(text, span, hint) for text, span in dict.fromkeys(faults)))


def _too_large(each: ir.Declaration, language: Language) -> Iterator[tuple[str, Span]]:
    if isinstance(each, ir.Alias):
        return
    size, most = (
        len(each.fields if isinstance(each, ir.Struct) else each.members),
        language.most_members,
    )
    if most and size > most:
        yield (
            f"`{each.name}` has {size} members, and {language.name} has room for {most}",
            each.span,
        )
    limit = language.flags if isinstance(each, ir.Bitset) else language.integers
    if limit and isinstance(each, ir.IntegerEnum | ir.Bitset):
        for member in each.members:
            part = f"{each.name}.{member.name}"
            yield from _out_of_range(each.name, part, int(member.value), limit, language, each.span)


def _out_of_range(
    subject: str, part: str, value: int, limit: tuple[str, range], language: Language, span: Span
) -> Iterator[tuple[str, Span]]:
    if value not in limit[1]:
        problem = f"`{subject}` has a value that {language.name}'s `{limit[0]}` cannot hold"
        yield f"{problem}: `{part}` does not fit in the 64 bits", span


def _values(protocol: ir.Protocol) -> Iterator[tuple[str, ir.Scalar | None, Span]]:
    """Every text and number that generated code spells out, with what has it and where."""
    typed: list[tuple[str, ir.Type | None, Span]] = []
    for name, each in protocol.types.items():
        if isinstance(each, ir.StringEnum):
            yield from ((name, member.value, each.span) for member in each.members)
        elif isinstance(each, ir.Struct):
            yield from ((name, field.name, field.span) for field in each.fields)
            typed += [*((name, f.type, f.span) for f in each.fields), (name, each.extra, each.span)]
        else:
            typed += ((name, type_, each.span) for type_ in ir.types_in(each))
    for constant in protocol.constants:
        yield constant.name, json.dumps(constant.value, ensure_ascii=False), constant.span
    for table in protocol.method_maps:
        for method in table.methods:
            yield table.name, method.name, method.span
            typed += ((table.name, type_, method.span) for type_ in (method.params, method.result))
    for code in protocol.error_codes:
        yield code.enum, code.name, (span := protocol.types[code.enum].span)
        typed.append((code.enum, code.data, span))
    for subject, type_, span in typed:
        found = ir.leaves(type_) if type_ else ()
        yield from ((subject, each.value, span) for each in found if isinstance(each, ir.Literal))
