"""What must hold of any input. The fuzzers and the seeded tests both ask these."""

import json
import re
import shutil
import sys
from contextlib import contextmanager

from ahpgen import ir
from ahpgen.backend.samples import SampleTooLargeError
from ahpgen.comparison.compare import compare
from ahpgen.diagnostics import InputError
from ahpgen.frontends.typescript.parse import parse_file
from ahpgen.options import ReadOptions, TargetOptions
from ahpgen.output.plan import plan_output
from ahpgen.pipeline import load_protocol
from ahpgen.show import data, text
from ahpgen.sources import decode_source
from ahpgen.targets import render_target
from ahpgen.validation.checker import Checker
from tests.fuzz.dice import damage
from tests.fuzz.json_schema import json_value
from tests.support.corpus import same_json
from tests.support.lexing import LANGUAGES, code_only
from tests.support.packages import import_package
from tests.support.values import Values

_PACKAGE = "fuzzed"
_BYSTANDER = "export interface A { a: string; b?: B[] } export type B = A | 'a' | 'b'"
_SPLINTERS = (
    *('{}[]:,"\\-.e0 \ufeff\0'),
    *("NaN", "-Infinity", "1e999", "1e-999", "9" * 5000, "[" * 2000, "null", "true", "-0", "1.0"),
    *('"a":1,', "\\ud800", "\\udc00", "\ud800"),
)


def check_source(path, targets, dice):
    """A source is refused with a diagnostic, or else works everywhere. Returns which."""
    try:
        protocol = load_protocol([path], ReadOptions(numbers=dice.choice(("any", "integer"))))
    except InputError as error:
        assert error.diagnostics and str(error).encode()
        return False
    json.dumps(data.protocol_data(protocol), allow_nan=False)
    list(text.overview(protocol))
    for each in (*protocol.types.values(), *protocol.constants, *protocol.method_maps):
        list(text.describe(each, protocol))
    assert compare(protocol, protocol) == []
    (bystander := path.with_name("bystander.ts")).write_text(_BYSTANDER)
    compare(load_protocol([bystander]), protocol)
    for target in targets:
        try:
            files = render_target(target, protocol, TargetOptions(package=_PACKAGE))
        except InputError as error:
            # A language may refuse what it cannot hold, if it says where that is.
            if all(each.span for each in error.diagnostics):
                continue
            raise
        plan_output(path.parent / "out", {target: files}, complete=True)
        _check_files(files)
        if target == "python":
            with _imported(files, path.parent / "python") as package:
                _check_models(package, protocol, dice)
        elif target == "schema":
            (bundle := path.with_name("bundle.json")).write_text(files[f"{_PACKAGE}.schema.json"])
            assert not protocol.types or load_protocol([bundle]).types
    return True


def _check_files(files):
    for name, content in files.items():
        suffix = name.rpartition(".")[2]
        assert len(name.rpartition("/")[2].encode()) < 256, "a file's name is too long"
        if name.endswith(".schema.json"):
            json.loads(content)
        elif suffix == "ts":
            assert not parse_file(decode_source(name, content.encode())).errors, name
        elif suffix in LANGUAGES:
            code = code_only(content, suffix)
            assert all(code.count(a) == code.count(b) for a, b in ("()", "[]", "{}")), name
        assert not re.search("[\0\ud800-\udfff]", content), f"a raw NUL or surrogate in .{suffix}"


@contextmanager
def _imported(files, folder):
    shutil.rmtree(folder, ignore_errors=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode())
    try:
        yield import_package(folder / _PACKAGE)
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == _PACKAGE]:
            del sys.modules[name]


def _check_models(package, protocol, dice):
    values, checker = Values(protocol, dice.getrandbits(8), depth=2), Checker(protocol)
    for name in values.names():
        try:
            sent = values.valid(ir.Ref(name)), values.near_miss(ir.Ref(name))
        except SampleTooLargeError:
            continue
        for value in sent:
            decodes = check_payload(package, name, json.dumps(value))
            is_valid = not checker.faults(ir.Ref(name), value)
            # The documented difference: a schema takes `1.0` for the literal `1`.
            assert decodes or not is_valid or re.search(r"\.0\b|e\+", json.dumps(value)), value


def payload(values, name, dice):
    """Text or bytes that are close to a value of the named type."""
    make = dice.choice((values.valid, values.near_miss))
    holder = [make(ir.Ref(name))]
    for _ in range(dice.choice((0, 0, 1, 3))):
        parent, key = holder, 0
        while isinstance(child := parent[key], dict | list) and child and dice.random() < 0.8:
            parent, key = child, dice.choice(range(len(child)) if type(child) is list else [*child])
        parent[key] = json_value(dice)
    frame = json.dumps(holder[0], ensure_ascii=dice.random() < 0.5)
    if dice.random() > 0.7:
        frame = damage(frame, dice, _SPLINTERS)
    return frame if dice.random() < 0.7 else frame.encode("utf-8", "surrogatepass")


def check_payload(package, name, frame):
    """A frame is a `DecodeError`, or else encodes to the JSON that it holds. Returns which."""
    try:
        model = package.loads(name, frame)
    except package.DecodeError as error:
        assert str(error).encode()
        return False
    sent = json.loads((frame if isinstance(frame, str) else frame.decode()).removeprefix("\ufeff"))
    assert same_json(package.encode(model), sent), frame
    assert package.dumps(package.decode(name, sent)) == package.dumps(model), frame
    assert same_json(json.loads(package.dumps(model)), json.loads(json.dumps(sent))), frame
    assert repr(model)
    return True
