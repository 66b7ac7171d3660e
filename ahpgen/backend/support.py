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
    if faults := dict.fromkeys(_faults(language, protocol)):
        raise InputError(*(Diagnostic(text, span, hint) for text, span in faults))


def _faults(language: Language, protocol: ir.Protocol) -> Iterator[tuple[str, Span]]:
    def too_large(subject: str, part: object, holder: str) -> str:
        problem = f"`{subject}` has a value that {language.name}'s `{holder}` cannot hold"
        return f"{problem}: `{part}` does not fit in the 64 bits"

    for name, each in protocol.types.items():
        parts = each.fields if isinstance(each, ir.Struct) else getattr(each, "members", ())
        if (most := language.most_members) and len(parts) > most:
            room = f"{language.name} has room for {most}"
            yield f"`{name}` has {len(parts)} members, and {room}", each.span
        limit = language.flags if isinstance(each, ir.Bitset) else language.integers
        if limit and isinstance(each, ir.IntegerEnum | ir.Bitset):
            for member in (it for it in each.members if int(it.value) not in limit[1]):
                yield too_large(name, f"{name}.{member.name}", limit[0]), each.span
    limit = None if language.holds_large_literals else language.integers
    is_strict = not language.holds_half_surrogates
    for subject, value, span in _values(protocol) if limit or is_strict else ():
        if limit and type(value) is int and value not in limit[1]:
            yield too_large(subject, value, limit[0]), span
        elif is_strict and isinstance(value, str) and _SURROGATE.search(value):
            problem = f"a {language.name} string cannot hold the half surrogate pair"
            yield f"{problem} in {value!a:.80}, which `{subject}` has", span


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
        yield code.enum or code.name, code.name, code.span
        typed.append((code.enum or code.name, code.data, code.span))
    for subject, type_, span in typed:
        found = ir.leaves(type_) if type_ else ()
        yield from ((subject, each.value, span) for each in found if isinstance(each, ir.Literal))
