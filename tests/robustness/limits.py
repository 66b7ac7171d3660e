"""For each limit on sources: its value, a source of any size in that respect, and the refusal."""

import json
from collections.abc import Callable
from typing import NamedTuple

from ahpgen.documents import document, yaml_text
from ahpgen.frontends.json_schema.lower import shaper as schema_shapes
from ahpgen.frontends.json_schema.merge import conjunctions
from ahpgen.frontends.typescript import drafting, operators, reader
from ahpgen.frontends.typescript import limits as evaluation
from ahpgen.passes import limits as expansion
from ahpgen.passes.links import MAX_CHAIN


class Limit(NamedTuple):
    value: int
    suffix: str
    source: Callable[[int], str]
    refusal: str
    """Part of the message, with `{}` for the value."""
    slack: int = 0
    """How much of the limit goes on what surrounds the part that grows."""
    stated: str = ""
    """How the manual gives a limit that is not one number."""

    def just_under(self):
        return self.source(self.value - self.slack)

    def just_over(self):
        return self.source(self.value + 1)


def numbered(template, count):
    return "\n".join(template.format(n=n, m=n + 1) for n in range(count))


def nested(opening, core, closing, count):
    return opening * count + core + closing * count


_USES = 1400
_DEPTHS = (0, 1, 20)
_REUSING_SCHEMAS = 1 + _USES + sum(depth + 1 for depth in _DEPTHS)


def _reused_arrays(parts):
    """The limit grows with the number of schemas written, so that number stays the same."""
    deep, shallow = divmod(parts - _USES - 2, 20)
    depths = [20] * deep + [1] * (shallow + 1)
    uses = [{"$ref": f"#/reused/{n}"} for n in depths + [0] * (_USES - len(depths))]
    array = '{"type": "array", "items":'
    reused = {n: json.loads(nested(array, '{"type": "string"}', "}", n)) for n in _DEPTHS}
    return json.dumps({"anyOf": uses, "reused": reused})


def _wide_interface(parts):
    """Each field is a union, which is one part beside its members."""
    sizes = [min(100, parts - start) for start in range(0, parts, 100)]
    unions = ("|".join(map(str, range(size - 1))) or "null" for size in sizes)
    fields = "; ".join(f"f{n}: {union}" for n, union in enumerate(unions))
    return f"export interface Wide {{ {fields} }}"


def _aliased_tuples(parts):
    items = ["Row"] * ((parts - 1) // 100) + ["string"] * ((parts - 1) % 100)
    return f"export type Row = [{'string,' * 99}]; export type Table = [{','.join(items)}]"


def _combinations(count):
    many, few = ("|".join(map(str, range(size))) for size in (-(-count // 100), 100))
    return f"export type Cell = Extract<`${{{many}}}-${{{few}}}`, '1-1' | '2-2'>"


def _reference_chain(count):
    links = {f"Link{n}": {"$ref": f"#/$defs/Link{n + 1}"} for n in range(count)}
    return json.dumps({"$defs": {**links, f"Link{count}": {"type": "string"}}})


def _yaml_aliases(values):
    uses = ["*row"] * (values // 1000) + ["*one"] * (values % 1000)
    return f"type: object\nx-row: &row [&one {'1,' * 999}]\nx-uses: [{', '.join(uses)}]\n"


LIMITS = {
    "syntax": Limit(
        reader.MAX_NESTING,
        ".ts",
        lambda n: f"export type Bracketed = {nested('(', 'string', ')', n)}",
        "nested more than {} levels deep",
        slack=1,
    ),
    "namespaces": Limit(
        reader.MAX_NESTING,
        ".ts",
        lambda n: nested("export namespace N {", "export interface Inner { a: 1 }", "}", n),
        "nested more than {} levels deep",
        slack=1,
    ),
    "inline objects": Limit(
        drafting.MAX_INLINE_DEPTH,
        ".ts",
        lambda n: f"export interface Deep {{ a: {nested('{ a: ', '1', '}', n)} }}",
        "nested more than {} levels deep",
    ),
    "bases": Limit(
        evaluation.MAX_DEPTH,
        ".ts",
        lambda n: f"export {numbered('interface I{n} extends I{m} {{}}', n)} interface I{n} {{}}",
        "depends on others more than {} levels deep",
        slack=2,
    ),
    "generations": Limit(
        drafting.MAX_GENERATIONS,
        ".ts",
        lambda n: (
            f"{numbered('interface G{m}<T> {{ a: G{n}<T> }}', n)} type G0<T> = T;"
            f" export interface Heir {{ a: G{n}<1> }}"
        ),
        "keeps making new types, more than {} levels deep",
    ),
    "rounds": Limit(
        operators.MAX_EXPANSIONS,
        ".ts",
        lambda n: (
            "type Count<S> = S extends `a${infer Rest}` ? Count<Rest> : string;"
            f" export type Counted = Count<'{'a' * n}'>"
        ),
        "still expanding after {} rounds",
        slack=2,
    ),
    "instances": Limit(
        drafting.MAX_INSTANCES,
        ".ts",
        lambda n: (
            "interface Box<T> { t: T }"
            f" export interface Boxes {{ {numbered('b{n}: Box<{n}>;', n)} }}"
        ),
        "needs more than {} generic instances",
    ),
    "combinations": Limit(
        evaluation.MAX_COMBINATIONS, ".ts", _combinations, "more than {} combinations"
    ),
    "items": Limit(
        evaluation.MAX_COMBINATIONS,
        ".ts",
        lambda n: f"export type Length = [{'1,' * n}]['length']",
        "this tuple has more than {} items",
    ),
    "characters": Limit(
        operators.MAX_TEXT,
        ".ts",
        lambda n: f"export type Long = `b${{'{'a' * (n - 1)}'}}` extends string ? 1 : 2",
        "this string has more than {} characters",
    ),
    "parts": Limit(drafting.MAX_PARTS, ".ts", _wide_interface, "expands to more than {} parts"),
    "aliases": Limit(
        MAX_CHAIN,
        ".ts",
        lambda n: f"{numbered('export type C{n} = C{m};', n)} export type C{n} = {{ a: 1 }}",
        "more than {} aliases and unions",
    ),
    "unions": Limit(
        MAX_CHAIN,
        ".ts",
        lambda n: f"{numbered('export type U{n} = U{m} | null;', n)} export type U{n} = string",
        "more than {} aliases and unions",
    ),
    "arrays": Limit(
        expansion.MAX_CONTAINERS,
        ".ts",
        lambda n: f"export interface Grid {{ a?: {nested('(', 'Grid', ' | null)[]', n)} }}",
        "arrays and maps are nested more than {} deep",
    ),
    "maps behind aliases": Limit(
        expansion.MAX_CONTAINERS,
        ".ts",
        lambda n: f"{numbered('export type M{n} = Record<string, M{m}>;', n)} type M{n} = number",
        "arrays and maps are nested more than {} deep",
    ),
    "tuples": Limit(
        expansion.MAX_TUPLES,
        ".ts",
        lambda n: f"export type Pairs = {nested('[', 'number', ', string]', n)}",
        "tuples are nested more than {} deep",
    ),
    "parts behind aliases": Limit(
        expansion.MAX_EXPANDED_PARTS, ".ts", _aliased_tuples, "expands to more than {} parts"
    ),
    "JSON": Limit(
        document.MAX_DEPTH,
        ".json",
        lambda n: f'{{"type": "array", "default": {nested("[", "", "]", n - 1)}}}',
        "values are nested more than {} deep",
    ),
    "schemas": Limit(
        conjunctions.MAX_DEPTH,
        ".json",
        lambda n: nested('{"properties": {"a": ', '{"type": "string"}', "}}", n - 1),
        "schemas are nested more than {} deep",
    ),
    "const": Limit(
        conjunctions.MAX_DEPTH,
        ".json",
        lambda n: '{"const": ' + nested('{"a": ', "1", "}", n) + "}",
        "`const` or `enum` is nested more than {} deep",
    ),
    "references": Limit(conjunctions.MAX_CHAIN, ".json", _reference_chain, "more than {} deep"),
    "schema parts": Limit(
        schema_shapes.MAX_PARTS + schema_shapes.PARTS_PER_SCHEMA * _REUSING_SCHEMAS,
        ".json",
        _reused_arrays,
        "expands to more than {} parts",
        stated=f"{schema_shapes.MAX_PARTS:,} parts, and {schema_shapes.PARTS_PER_SCHEMA} more",
    ),
    "YAML": Limit(
        document.MAX_DEPTH,
        ".yaml",
        lambda n: f"type: array\ndefault: {nested('[', '', ']', n - 1)}",
        "values are nested more than {} deep",
    ),
    "YAML aliases": Limit(
        yaml_text.MAX_ALIASED_VALUES,
        ".yaml",
        _yaml_aliases,
        "aliases expand to more than {} values",
    ),
}
