"""Copies of a type become one type, where that keeps a good name."""

from tests.passes.loading import Loaded

USER = {
    "title": "Simple User",
    "type": "object",
    "properties": {"login": {"type": "string"}, "plan": {"enum": ["free", "pro"]}},
}
LICENSE = {"title": "License", "type": "object", "properties": {"key": {"type": "string"}}}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def holding(**properties):
    return {"type": "object", "properties": properties}


def load(folder, **definitions):
    return Loaded(folder, {"a.json": {"$defs": definitions}})


def test_a_nullable_copy_is_the_type_itself_or_null(tmp_path):
    nullable = USER | {"type": ["object", "null"]}
    loaded = load(tmp_path, **{"simple-user": USER, "nullable-simple-user": nullable})
    assert set(loaded.names) == {"simple-user", "SimpleUserPlan", "nullable-simple-user"}
    assert loaded.protocol.types["nullable-simple-user"].type.inner.name == "simple-user"


def test_an_inline_copy_is_found_by_its_title_or_its_key(tmp_path):
    point = holding(x={"type": "number"})
    loaded = load(tmp_path, User=USER, Point=point, Pin=holding(by=USER, point=point, size=point))
    assert loaded.fields("Pin") == {"by": "User", "point": "Point", "size": "PinSize"}


def test_a_copy_with_another_limit_or_direction_stays(tmp_path):
    plain, short, stamped = (
        holding(a={"type": "string", **more}) for more in ({}, {"maxLength": 2}, {"readOnly": True})
    )
    loaded = load(tmp_path, Tag=plain, A=holding(tag=short), B=holding(tag=stamped))
    assert (loaded.fields("A"), loaded.fields("B")) == ({"tag": "ATag"}, {"tag": "BTag"})


def test_a_copy_that_holds_another_named_type_stays(tmp_path):
    same = holding(n={"type": "integer"})
    loaded = load(
        tmp_path,
        UserId=same,
        PostId=same,
        Link=holding(to=ref("UserId")),
        Page=holding(link=holding(to=ref("PostId"))),
    )
    assert loaded.fields("PageLink") == {"to": "PostId"}


def test_repeats_take_their_title_and_one_that_differs_keeps_its_place(tmp_path):
    other = LICENSE | {"required": ["key"]}
    loaded = load(tmp_path, A=holding(x=LICENSE), B=holding(y=LICENSE), C=holding(z=other))
    assert [loaded.fields(name) for name in "ABC"] == [
        {"x": "License"},
        {"y": "License"},
        {"z": "CZ"},
    ]


def test_recursive_copies_are_equal(tmp_path):
    node = holding(next=ref("Node"))
    loaded = load(tmp_path, Node=node, List=holding(node=node))
    assert loaded.fields("List") == {"node": "Node"}


def test_typescript_keeps_what_it_writes_inline(tmp_path):
    source = "export interface Point { x: 1 } export interface Pin { point: { x: 1 } }"
    assert Loaded(tmp_path, source).fields("Pin") == {"point": "PinPoint"}
