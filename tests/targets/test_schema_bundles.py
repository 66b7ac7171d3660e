"""The bundles by themselves: well-formed, self-contained, and right about real traffic."""

import json

import pytest
from jsonschema import Draft202012Validator

import ahpgen
from ahpgen import ir
from ahpgen.backend.samples import Samples
from ahpgen.diagnostics import InputError
from ahpgen.options import TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets.schema import SchemaBuilder, pointer, render
from tests.support.corpus import read_trace, upstream_payloads

GROUPS = {
    name: f"*{name}.ts" for name in ["state", "actions", "commands", "notifications", "errors"]
}

SMALL = """
export enum Mode { Fast = "fast", Slow = "slow" }
/** @exhaustive */
export enum Side { Left = "left", Right = "right" }
export enum Flags { A = 1 << 0, B = 1 << 2 }
export interface Start { type: "start"; mode: Mode }
export interface Stop { type: "stop" }
export type Step = Start | Stop;
export interface Job {
  /**
   * How often, as in {@link Step}.
   * @integer
   * @minimum 1
   * @maximum 5
   */
  tries?: number;
  /**
   * @minLength 2
   * @deprecated Use `owner`.
   */
  user?: string;
  owner: string | null;
  side?: Side;
  flags?: Flags;
  step?: Step;
}
export interface CommandMap { run: { params: Job; result: Stop } }
export interface NotificationMap { step: { params: Step } }
"""


def bundles(protocol, **settings):
    files = render(protocol, TargetOptions(package="p", settings=settings))
    return {name: json.loads(text.encode()) for name, text in files.items()}


def validator(bundle, name=None):
    return Draft202012Validator({**bundle, "$ref": pointer(name)} if name else bundle)


def references(value):
    children = value.items() if isinstance(value, dict) else enumerate(value)
    for key, child in children:
        if key in ("$ref", "x-member-of") and isinstance(child, str):
            yield child
        elif isinstance(child, dict | list):
            yield from references(child)


def from_typescript(text, folder):
    (folder / "input.ts").write_text(text, encoding="utf-8")
    return load_protocol([folder / "input.ts"])


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return from_typescript(SMALL, tmp_path_factory.mktemp("small"))


@pytest.mark.parametrize("closed", [False, True])
def test_every_bundle_meets_the_metaschema_and_holds_what_it_refers_to(protocol, closed):
    found = bundles(protocol, groups=GROUPS, closed=closed)
    parts = ["", *(f".{name}" for name in [*GROUPS, "message"])]
    assert list(found) == [f"p{part}.schema.json" for part in parts]
    whole = found["p.schema.json"]
    assert list(whole["$defs"]) == list(protocol.types)
    Draft202012Validator.check_schema(whole)
    for bundle in found.values():
        # Its definitions are those of the whole bundle, which has just been checked.
        assert all(whole["$defs"][name] == each for name, each in bundle["$defs"].items())
        Draft202012Validator.check_schema({**bundle, "$defs": {}})
        assert set(references(bundle)) <= set(map(pointer, bundle["$defs"]))
    assert "ChatDeltaAction" in found["p.actions.schema.json"]["$defs"]
    assert "InitializeParams" not in found["p.state.schema.json"]["$defs"]


def test_the_bundle_accepts_every_fixture_and_trace_payload(protocol, shared):
    whole = bundles(protocol)["p.schema.json"]
    payloads = upstream_payloads()
    refused = [
        each.label
        for each in payloads
        if not validator(whole, protocol.find(each.type).name).is_valid(each.value)
    ]
    assert len(payloads) > 900
    assert refused == []


def test_the_message_bundle_accepts_what_the_host_sent(protocol, shared):
    messages = validator(bundles(protocol)["p.message.schema.json"])
    frames = [entry["frame"] for entry in read_trace() if entry["dir"] != "out"]
    refused = {frame.get("method") for frame in frames if not messages.is_valid(frame)}
    assert len(frames) > 100
    # The host leaves the required `channel` out of this one.
    assert refused == {"resourceRead"}


def test_every_sample_is_valid_even_in_a_closed_bundle(protocol, small):
    for source in (protocol, small):
        whole, samples = bundles(source, closed=True)["p.schema.json"], Samples(source)
        for name in source.types:
            validator(whole, name).validate(samples.of(ir.Ref(name)))


def test_samples_are_small_and_meet_their_bounds(tmp_path):
    text = """
    export type Tree = { left: Tree; right: Tree } | { leaf: true };
    export interface Endless { next: Endless }
    export interface Page {
      /** @minimum 10 */ size: number;
      /**
       * @exclusiveMinimum 0
       * @exclusiveMaximum 1
       */
      share: number;
      /** @minItems 1 */ trees: Tree[];
      /** @minLength 4 */ id: string;
      fileUri: string; next: Page | null; note?: string;
    }"""
    samples = Samples(from_typescript(text, tmp_path))
    assert samples.of(ir.Ref("Page")) == {
        "size": 10,
        "share": 0.5,
        "trees": [{"leaf": True}],
        "id": "idxx",
        "fileUri": "file:///example",
        "next": None,
    }
    with pytest.raises(ValueError, match="no value"):
        samples.of(ir.Ref("Endless"))


@pytest.mark.parametrize(
    ("fields", "when_open", "when_closed"),
    [
        ({"tries": 5, "user": "ab", "flags": 5, "step": {"type": "stop"}}, True, True),
        ({"tries": None, "side": None, "step": None}, True, True),
        ({"typo": 1}, True, False),
        ({"flags": 2}, True, False),
        ({"step": {"type": "pause"}}, True, False),
        ({"step": {"type": "start", "mode": "warp"}}, True, False),
        ({"step": {"type": "start"}}, False, False),
        ({"step": {"type": 1}}, False, False),
        ({"side": "middle"}, False, False),
        ({"flags": -1}, False, False),
        ({"tries": 0}, False, False),
        ({"tries": 6}, False, False),
        ({"tries": 1.5}, False, False),
        ({"user": "a"}, False, False),
    ],
)
def test_open_and_closed_verdicts(small, fields, when_open, when_closed):
    for closed, expected in ((False, when_open), (True, when_closed)):
        job = validator(bundles(small, closed=closed)["p.schema.json"], "Job")
        assert job.is_valid({"owner": None, **fields}) is expected
        assert not job.is_valid(fields)


@pytest.mark.parametrize(
    ("parts", "when_open", "when_closed"),
    [
        ({"id": 1, "method": "run", "params": {"owner": "me"}}, True, True),
        ({"method": "step", "params": {"type": "stop"}}, True, True),
        ({"id": "a", "result": {"type": "stop"}}, True, True),
        ({"id": None, "error": {"code": -32700, "message": "bad"}}, True, True),
        ({"id": 1, "result": 5}, True, False),
        ({"id": 1, "method": "future"}, True, False),
        ({"id": 1, "method": "run", "params": {}}, False, False),
        ({"id": 1, "method": "run", "result": {}}, False, False),
        ({"method": "run", "params": {"owner": "me"}}, False, False),
        ({"id": 1, "method": "step", "params": {"type": "stop"}}, False, False),
        ({"id": 1, "result": 1, "error": {"code": 1, "message": ""}}, False, False),
        ({"id": 1}, False, False),
    ],
)
def test_message_verdicts(small, parts, when_open, when_closed):
    for closed, expected in ((False, when_open), (True, when_closed)):
        messages = validator(bundles(small, closed=closed)["p.message.schema.json"])
        assert messages.is_valid({"jsonrpc": "2.0", **parts}) is expected
        assert not messages.is_valid(parts)


def test_descriptions_and_deprecations_are_kept(small):
    fields = SchemaBuilder(small).definitions(["Job"])["Job"]["properties"]
    assert fields["tries"]["description"] == "How often, as in `Step`."
    assert fields["user"]["deprecated"] is True


def test_any_name_and_any_text_survive(tmp_path):
    names = ["km/h", "a~1", "List<é> 100%"]
    definitions = {name: {"const": "\ud800", "description": '"}'} for name in names}
    source = tmp_path / "a.json"
    source.write_text(json.dumps({"$defs": definitions}))
    protocol = load_protocol([source])
    whole = bundles(protocol)["p.schema.json"]
    assert all(validator(whole, protocol.find(name).name).is_valid("\ud800") for name in names)


@pytest.mark.parametrize(
    ("groups", "words"),
    [
        ({"state": "*state.ts"}, "no file matches"),
        ({"message": "*"}, "JSON-RPC"),
        ({"../up": "*"}, "file's name"),
    ],
)
def test_a_bad_group_is_an_error(small, groups, words):
    with pytest.raises(InputError, match=words):
        bundles(small, groups=groups)


def test_a_bundle_that_is_read_back_is_as_open_as_its_source(tmp_path):
    source = 'export enum E { A = "a" } export type U = { k: "a" } | { k: "b" };'
    (tmp_path / "a.ts").write_text(source)
    ahpgen.generate(tmp_path / "a.ts", out=tmp_path / "out", targets="schema")
    types = ahpgen.load(tmp_path / "out/schema/a.schema.json").types
    assert [(types[name].open, types[name].extensible) for name in "EU"] == [(True, True)] * 2
