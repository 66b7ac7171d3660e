"""The TypeScript mirror, as far as it can be judged without a compiler."""

import json
import re

import pytest

from ahpgen import ir
from ahpgen.options import TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets import render_target
from tests.mirrors.corpus import CASES, Suite
from tests.mirrors.harness import write_mirror
from tests.support import REPO
from tests.support.packages import build_package


def render(folder, sources, **settings):
    for name, text in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    options = TargetOptions(package="My_wire", settings=settings)
    return render_target("typescript", load_protocol([folder]), options)


def declarations_of(protocol, folder):
    return write_mirror("typescript", Suite("wire", protocol), folder) / "src" / "types"


def test_a_description_stays_text(tmp_path):
    text = "a */ export const evil = 1 /* \u202e me@example.com `@kept`\u2028@ts-nocheck @internal"
    schema = {"title": "Note", "description": text, "properties": {"a": {"type": "string"}}}
    written = render(tmp_path, {"note.json": json.dumps(schema)})["src/types/protocol.ts"]
    comment, rest = written.split("*/")
    assert rest.startswith("\nexport interface Note {")
    assert r"\u{202e} me@example.com `@kept`" in comment
    assert r" * \@ts-nocheck \@internal" in comment


def test_deprecation_is_a_tag_that_editors_know(tmp_path):
    files = render(tmp_path, {"a.ts": "/** Old. @deprecated Use {@link B}. */ export type A = 1"})
    assert " * Old.\n * @deprecated Use `B`.\n" in files["src/types/protocol.ts"]


def test_names_that_cannot_stay(tmp_path):
    names = ["class", "Codec", "3d", "a-b", "Error"]
    schema = {"$defs": {name: {"type": "string"} for name in names}}
    written = render(tmp_path, {"a.json": json.dumps(schema)})["src/types/protocol.ts"]
    found = re.findall(r"export type (\S+) =", written)
    assert len(set(found)) == len(names)
    assert all(name.isidentifier() for name in found)
    assert {"Codec_", "Error"} <= set(found)
    assert "class" not in found


def test_each_folder_gets_a_file_of_its_own(tmp_path):
    folders = ["index", "aux", "chat-log", "chatLog"]
    sources = {f"{name}/a.ts": f"export type T{n} = string" for n, name in enumerate(folders)}
    stems = {path[10:-3] for path in render(tmp_path, sources) if path.startswith("src/types/")}
    assert stems == {"index", "index_", "aux_", "chat-log", "chat-log_"}


@pytest.mark.parametrize(
    ("version", "settings", "expected"),
    [
        ("1.2.3-rc.1", {}, ("my-wire", "1.2.3-rc.1")),
        ('2026-07-28"', {"package": "@example/wire"}, ("@example/wire", "0.0.0")),
    ],
)
def test_the_manifest(tmp_path, version, settings, expected):
    source = f"export const PROTOCOL_VERSION = {json.dumps(version)}; export type A = string"
    manifest = json.loads(render(tmp_path, {"a.ts": source}, **settings)["package.json"])
    assert (manifest["name"], manifest["version"]) == expected
    assert "dependencies" not in manifest


def wire_shape(protocol, declaration):
    if isinstance(declaration, ir.Struct):
        return [
            (f.name, f.required, f.fixed and f.fixed.value, kinds(protocol, f), f.sensitive)
            for f in declaration.fields
        ]
    if isinstance(declaration, ir.Union):
        return declaration.tag, declaration.open, [kind for kind, _ in declaration.routes]
    return protocol.kinds(ir.Ref(declaration.name))


def kinds(protocol, field):
    return protocol.kinds(field.type) | (set() if field.required else {ir.Kind.NULL})


def test_ahp_reads_back_to_the_same_shapes(tmp_path):
    first = load_protocol([REPO / "types"])
    second = load_protocol([declarations_of(first, tmp_path)])
    # An object of error codes is an enum by convention, so it comes back twice, under other names.
    error_codes = {each.enum for each in first.error_codes}
    for name, each in first.types.items():
        if isinstance(each, ir.Struct) and not each.fields:
            assert second.types[name].type == ir.MapOf(ir.Primitive.ANY)
        elif name not in error_codes:
            assert wire_shape(second, second.types[name]) == wire_shape(first, each), name


@pytest.mark.parametrize("folder", sorted(CASES.iterdir()), ids=lambda folder: folder.name)
def test_a_case_reads_back_to_the_same_verdicts(folder, tmp_path):
    case = json.loads((folder / "case.json").read_bytes())
    protocol = load_protocol(list(folder.glob("input.*")))
    wire = build_package([declarations_of(protocol, tmp_path)], tmp_path)
    name = protocol.find(case["type"]).name
    for value in case["roundtrip"]:
        assert wire.encode(wire.decode(name, value)) == value

    accepted = []
    for value in case["reject"]:
        try:
            accepted.append(wire.encode(wire.decode(name, value)))
        except wire.DecodeError:
            continue
    # TypeScript makes an index signature admit the types of the fields beside it.
    widened = {"boolean-schemas": [{"anything": 1, "stock": {"rice": "2"}}]}
    # The mirror lets each item after a tuple's start be any of the later ones.
    widened["tuple-with-a-fixed-end"] = case["reject"][:4]
    assert accepted == widened.get(folder.name, [])
