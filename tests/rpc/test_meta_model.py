"""The front end for the Language Server Protocol's meta model."""

import json

import pytest

import ahpgen
from ahpgen import ir
from ahpgen.diagnostics import InputError
from tests.support.packages import build_package


def base(name):
    return {"kind": "base", "name": name}


def ref(name):
    return {"kind": "reference", "name": name}


def structure(name, more=None, **types):
    properties = [{"name": key, "type": type_} for key, type_ in types.items()]
    return {"name": name, "properties": properties, **(more or {})}


def request(method, **more):
    return {"method": method, "messageDirection": "clientToServer", "result": base("null"), **more}


def write(folder, **sections):
    path = folder / "model.json"
    blank = {key: [] for key in ("requests", "notifications", "structures", "typeAliases")}
    path.write_text(json.dumps({"metaData": {"version": "1.2.0"}, **blank, **sections}, indent=1))
    return path


@pytest.fixture(scope="module")
def lsp(shared):
    return ahpgen.load(shared / "lsp" / "metaModel.json", on_warning=pytest.fail)


def test_every_message_of_lsp_is_a_method(lsp, shared):
    model = json.loads((shared / "lsp" / "metaModel.json").read_bytes())
    directions = dict(zip(("clientToServer", "serverToClient", "both"), ir.Direction, strict=True))
    expected = {
        each["method"]: (directions[each["messageDirection"]], "params" in each, "result" in each)
        for each in model["requests"] + model["notifications"]
    }
    assert len(expected) == 69 + 26
    assert expected == {
        each.name: (each.direction, bool(each.params), bool(each.result))
        for table in lsp.method_maps
        for each in table.methods
    }


def test_lsp_needs_no_config(lsp):
    cancellation = ir.Cancellation(method="$/cancelRequest", key="id", code=-32800)
    assert lsp.rpc == ir.Rpc(framing=ir.Framing.CONTENT_LENGTH, cancellation=cancellation)
    assert lsp.version == "3.17.0"
    assert len(lsp.error_codes) == 11
    severity = lsp.types["DiagnosticSeverity"]
    assert severity.open and severity.extensible
    assert lsp.types["Position"].find("line").constraints.minimum == 0
    assert lsp.types["InitializeParams"].find("rootPath").deprecated
    assert lsp.find("_InitializeParams") is None


def test_each_kind_of_type(tmp_path):
    flag = {"kind": "literal", "value": structure("", on={"kind": "booleanLiteral", "value": True})}
    source = write(
        tmp_path,
        structures=[
            structure("Base", id=base("uinteger"), kind=base("string")),
            structure("Mixin", uri=base("DocumentUri")),
            structure(
                "All",
                {"extends": [ref("Base")], "mixins": [ref("Mixin")]},
                kind={"kind": "stringLiteral", "value": "all"},
                pair={"kind": "tuple", "items": [base("decimal"), base("boolean")]},
                both={"kind": "and", "items": [ref("Mixin"), flag]},
                table={"kind": "map", "key": base("URI"), "value": ref("Lines")},
            ),
        ],
        typeAliases=[{"name": "Lines", "type": {"kind": "array", "element": base("integer")}}],
        requests=[request("pair", params=[base("string"), ref("Base")])],
    )
    wire = build_package([source], tmp_path)
    value = {
        "id": 1,
        "uri": "a:b",
        "kind": "all",
        "pair": [0.5, True],
        "both": {"uri": "c:d", "on": True},
        "table": {"e:f": [-1]},
    }
    model = wire.decode("All", value)
    assert (model.id, model.uri, model.both.uri, model.pair) == (1, "a:b", "c:d", (0.5, True))
    assert wire.encode(model) == value
    for key, wrong in {"id": 0.5, "kind": "some", "both": {"on": True}, "pair": [1]}.items():
        with pytest.raises(wire.DecodeError, match=key):
            wire.decode("All", {**value, key: wrong})
    by_position = wire.decode(wire.CLIENT_REQUESTS["pair"].params, ["a", {"id": 1, "kind": ""}])
    assert by_position == ("a", wire.Base(id=1, kind=""))


@pytest.mark.parametrize(
    ("sections", "complaint"),
    [
        ({"structures": [structure("A", b=ref("B"))]}, "cannot find the type `B`"),
        ({"structures": [structure("A", b={"kind": "set"})]}, "`kind` must be one of"),
        ({"structures": [structure("A", b=base("float"))]}, "`name` must be one of"),
        ({"structures": [structure("A", {"extends": [ref("A")]})]}, "`A` extends itself"),
        ({"structures": [structure("A"), structure("A")]}, "`A` is declared twice"),
        ({"structures": [structure("A", {"documentation": 1})]}, "`documentation` must be text"),
        ({"structures": [1]}, "each item of `structures` must be an object"),
        ({"structures": {}}, "`structures` must be a list"),
        ({"typeAliases": [{"name": "A", "type": ref("A")}]}, "A is defined as itself"),
        ({"requests": [request("a", result=None)]}, "has no `result`"),
        ({"requests": [request("a", messageDirection="up")]}, "`messageDirection` must be"),
    ],
)
def test_a_fault_is_shown_at_its_place(tmp_path, sections, complaint):
    with pytest.raises(InputError, match=rf"model.json:\d+:\d+: error: .*{complaint}"):
        ahpgen.load(write(tmp_path, **sections))


def test_the_options_that_select_types_apply(tmp_path):
    source = write(
        tmp_path,
        structures=[
            structure("A", b=ref("B"), n=base("uinteger")),
            structure("B", x=base("string")),
            structure("Broken", x=ref("Missing")),
        ],
    )

    def load(**options):
        return ahpgen.load(source, on_warning=lambda _: None, **options)

    assert list(load(skip_unsupported=True).types) == ["A", "B"]
    assert list(load(include=["B"]).types) == ["B"]
    assert load(exclude=["B*"]).types["A"].find("b").type is ir.Primitive.ANY
    changed = load(overrides={"A.n": "B[] | null", "Broken": "string"}).types
    assert changed["A"].find("n").type == ir.Nullable(ir.ArrayOf(ir.Ref("B")))
    assert changed["Broken"].type is ir.Primitive.STRING
