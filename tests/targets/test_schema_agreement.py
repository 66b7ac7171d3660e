"""The bundle, the models, and models made from the bundle must agree on each value."""

import dataclasses
import enum
from dataclasses import replace

import pytest
from jsonschema import Draft202012Validator

from ahpgen import ir
from ahpgen.options import ReadOptions, TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets.schema import SchemaBuilder, pointer, render
from tests.support import REPO
from tests.support.corpus import (
    OWN_FIXTURES,
    refused_payloads,
    round_trip_payloads,
    same_json,
    upstream_payloads,
)
from tests.support.packages import build_package
from tests.support.values import Values

SEED = 20
CASES = sorted(folder for folder in (REPO / "tests/cases").iterdir() if folder.is_dir())

AWKWARD = """
/** @nonexhaustive */
export enum Kind { A = "a", B = "b", C = "c", D = "d", AlsoA = "a" }
/** @exhaustive */
export enum Fixed { X = "x", Y = "y", Z = "z" }
export enum Level { Low = 1, High = 2 }
export enum Flags { One = 1 << 0, Four = 1 << 2 }
export interface A { kind: Kind.A; n: number }
export interface BC { kind: Kind.B | Kind.C; s?: string | null }
export interface Yes { kind: Kind.D; ok: true; why?: string }
export interface No { kind: Kind.D; ok: false; why: string }
export interface Untagged { n: number }
export interface AnyKind { kind: string; rest: boolean }
export type Tagged = A | BC | Yes | No;
export type OnlyOne = A;
export type WithUntagged = A | BC | Untagged;
export type WithWide = A | Yes | AnyKind;
export type WithMap = A | BC | Record<string, number>;
export type Closed = { t: Fixed.X } | { t: Fixed.Y | Fixed.Z; n: number };
/** @exhaustive */
export type ClosedInline = { t: "p" | "q" } | { t: "r"; n: number };
export type TwoTags = { t: "p"; u: 1 } | { t: "p"; u: 2; n: number } | { t?: "q"; s: string };
export type Mixed = string | Level | boolean | Tagged | [string, number?] | null;
export interface Bag {
  [key: string]: unknown;
  flags: Flags; subset?: Kind.A | Kind.B; gone?: never; maybe: Tagged | null; any?: unknown;
  orNull?: unknown | null;
  /** @sensitive */
  secret?: string;
  counts: { total: number; [key: string]: number };
  rest?: [Fixed, ...Level[]];
}
"""


class Judges:
    def __init__(self, source, folder, options=None):
        self.protocol = load_protocol([source], options)
        self.direct = build_package([source], folder, options)
        bundle = folder / "bundle" / "p.schema.json"
        bundle.parent.mkdir()
        text = render(self.protocol, TargetOptions(package="p"))[bundle.name]
        bundle.write_text(text, encoding="utf-8")
        self.reread = load_protocol([bundle])
        self.indirect = build_package([bundle], folder)
        # Constraints are a documented difference: schemas enforce them and models do not.
        self._definitions = SchemaBuilder(without_constraints(self.protocol)).definitions()

    def verdict(self, name, value):
        """Whether all accept the value. Fails if they disagree on that or on what it means."""
        schema = Draft202012Validator({"$defs": self._definitions, "$ref": pointer(name)})
        direct, indirect = (read(each, name, value) for each in (self.direct, self.indirect))
        accepted = direct or read(self.direct, name, whole_numbers(value))
        assert bool(accepted) == schema.is_valid(value), (name, value)
        assert direct == indirect, (name, value)
        return direct is not None

    def hear(self, rounds):
        """Judge generated values of every type, and count the near misses that are refused."""
        values, refused = Values(self.protocol, SEED, fractions=True), 0
        for name in values.names():
            for _ in range(rounds):
                value = values.valid(ir.Ref(name))
                assert self.verdict(name, value), (name, value)
                refused += sum(
                    not self.verdict(name, values.near_miss(ir.Ref(name))) for _ in range(3)
                )
        return refused


def without_constraints(protocol):
    def loosened(each):
        each = replace(each, constraints=ir.UNCONSTRAINED)
        if isinstance(each, ir.Struct):
            return replace(each, fields=tuple(map(loosened, each.fields)))
        return each

    return replace(protocol, types={name: loosened(each) for name, each in protocol.types.items()})


def whole_numbers(value):
    """The other documented difference: no schema can tell `1.0` from `1`, and an enum can."""
    if isinstance(value, dict):
        return {key: whole_numbers(each) for key, each in value.items()}
    if isinstance(value, list):
        return [whole_numbers(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def read(package, name, value):
    try:
        model = package.decode(name, value)
    except package.DecodeError:
        return None
    assert same_json(package.encode(model), value), (name, value)
    return outline(model), repr(model)


def outline(model):
    """A model's classes, attributes and enum members, in a form that two packages can share."""
    if isinstance(model, enum.Enum):
        return type(model).__name__, model.name
    if dataclasses.is_dataclass(model):
        fields = {
            f.name: outline(getattr(model, f.name)) for f in dataclasses.fields(model) if f.init
        }
        return type(model).__name__, fields
    if isinstance(model, dict):
        return {key: outline(each) for key, each in model.items()}
    return [outline(each) for each in model] if isinstance(model, list | tuple) else repr(model)


def essence(declared):
    """A declaration less its prose and its place."""
    plain = {"doc": ir.NO_DOC}
    if isinstance(declared, ir.Struct):
        plain["fields"] = tuple(replace(each, doc=ir.NO_DOC) for each in declared.fields)
    elif not isinstance(declared, ir.Union | ir.Alias):
        plain["members"] = tuple(replace(each, doc=ir.NO_DOC) for each in declared.members)
    if isinstance(declared, ir.Extensible) and not declared.open:
        declared = replace(declared, extensible=False)  # Only an open type can be.
    return replace(declared, file="", module="", source_names=(), synthetic=False, **plain)


@pytest.fixture(scope="module")
def ahp(tmp_path_factory):
    return Judges(REPO / "types", tmp_path_factory.mktemp("ahp"), ReadOptions(numbers="integer"))


@pytest.mark.slow
def test_generated_ahp_values(ahp):
    assert ahp.hear(rounds=3) > 2000


@pytest.mark.slow
def test_upstream_payloads(ahp, shared):
    for each in upstream_payloads():
        assert ahp.verdict(ahp.protocol.find(each.type).name, each.value), each.label


@pytest.mark.slow
def test_our_own_fixtures(ahp):
    payloads = round_trip_payloads(OWN_FIXTURES)
    assert payloads
    for each in payloads:
        assert ahp.verdict(ahp.protocol.find(each.type).name, each.value), each.label


@pytest.mark.parametrize("payload", refused_payloads(), ids=lambda each: each.label)
@pytest.mark.slow
def test_our_refusals(ahp, payload):
    assert not ahp.verdict(payload.type, payload.value)


@pytest.mark.slow
def test_reading_the_bundle_gives_the_same_declarations(ahp):
    assert list(ahp.reread.types) == list(ahp.protocol.types)
    for name, declared in ahp.protocol.types.items():
        assert essence(ahp.reread.types[name]) == essence(declared)


def test_generated_values_of_awkward_unions(tmp_path):
    (tmp_path / "input.ts").write_text(AWKWARD)
    assert Judges(tmp_path / "input.ts", tmp_path).hear(rounds=60) > 1000


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: folder.name)
def test_generated_values_of_each_case(folder, tmp_path):
    [source] = folder.glob("input.*")
    assert Judges(source, tmp_path).hear(rounds=10) > 0
