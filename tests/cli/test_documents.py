import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from ahpgen.diagnostics import InputError, Source
from ahpgen.documents import load_document


def load(name, text):
    return load_document(Source(name, text))


@pytest.fixture(params=["libyaml", "pure"])
def either_parser(request, monkeypatch):
    if request.param == "pure":
        monkeypatch.delattr(yaml, "CSafeLoader", raising=False)


@pytest.mark.usefixtures("either_parser")
def test_yaml_scalars_follow_the_core_schema():
    text = "[no, on, 2024-01-02, 1:30, 010, 0o10, 0x10, 1e3, 1_000, ~, True, '1', !!str 2, =]"
    expected = [
        "no",
        "on",
        "2024-01-02",
        "1:30",
        10,
        8,
        16,
        1e3,
        "1_000",
        None,
        True,
        "1",
        "2",
        "=",
    ]
    assert json.dumps(load("a.yaml", text).value) == json.dumps(expected)


def test_yaml_keys_are_their_text():
    assert load("a.yml", "200: a\nnull: b\n1.0: c").value == {"200": "a", "null": "b", "1.0": "c"}


def test_aliases_and_merges_give_separate_values():
    value = load("a.yaml", "a: &a {x: [1], y: 2}\nb: {y: 3, <<: *a}\nc: *a").value
    assert value == {"a": {"x": [1], "y": 2}, "b": {"x": [1], "y": 3}, "c": {"x": [1], "y": 2}}
    assert len({id(each["x"]) for each in value.values()}) == 3


@pytest.mark.usefixtures("either_parser")
@pytest.mark.parametrize("name", ["a.json", "a.yaml", "stdin"])
def test_spans_count_characters(name):
    document = load(name, ' {"é😀": "}",\n  "b": [1, {"ü": 2, "c": null}]}')
    assert str(document.span([])) == f"{name}:1:2"
    assert str(document.span(["é😀"])) == f"{name}:1:9"
    assert str(document.span(["b", 1, "c"], key=True)) == f"{name}:2:21"
    assert str(document.span(["b", 1, "c"])) == f"{name}:2:26"
    assert document.span(["b", 7, "x"]) == document.span(["b"])


def test_the_place_of_a_repeated_key_is_its_last():
    source = Source("a.json", '{"x": 1, "y": 2, "x": {"deep": 3}}')
    document = load_document(source, is_lenient=lambda path: True)
    assert str(document.span(["y"])) == "a.json:1:15"
    assert str(document.span(["x", "deep"])) == "a.json:1:32"


def test_a_path_into_a_string_ends_at_the_string():
    document = load("a.json", '{"x": "text"}')
    assert str(document.span(["x", 0, 0])) == "a.json:1:7"


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


@given(json_values, st.sampled_from([None, 2]))
def test_every_json_span_is_the_start_of_its_value(value, indent):
    source = Source("a.json", json.dumps(value, indent=indent, ensure_ascii=False))
    document = load_document(source)
    pending = [((), value)]
    for path, expected in pending:
        span = document.span(path)
        rest = "\n".join(source.lines[span.line - 1 :])[span.column - 1 :]
        assert json.JSONDecoder().raw_decode(rest)[0] == expected
        if isinstance(expected, dict | list):
            items = expected.items() if isinstance(expected, dict) else enumerate(expected)
            pending += [((*path, step), child) for step, child in items]


BOMB = "a0: &a0 [x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)
TOWER = "a0: &a0 []\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 300))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.json", "", "1:1: error: invalid JSON: the file is empty"),
        ("a.json", '{"a": [1\n', "1:9: error: invalid JSON: the text ends too soon"),
        ("a.json", '{"a": 1 "b"}', "1:9: error: invalid JSON: expecting ',' delimiter"),
        ("a.json", "// hi\n{}", "1:1: error: invalid JSON: comments"),
        ("a.json", '{"a": {"b": 1},\n "\\u0061": 2}', '2:2: error: duplicate key "a"'),
        ("a.json", '["NaN", NaN]', "1:9: error: invalid JSON: NaN"),
        ("a.json", "[1e999]", "1:2: error: the number is too large"),
        ("a.json", f"[{'9' * 5000}]", "1:2: error: the number is too large"),
        ("a.json", "[" * 201 + "]" * 201, "1:201: error: values are nested"),
        ("a.json", "[" * 100_000, "1:201: error: values are nested"),
        ("a.yaml", "[" * 201 + "]" * 201, "1:201: error: values are nested"),
        ("a.yaml", "- " * 100_000, "1:401: error: values are nested"),
        ("a.yaml", TOWER, "200:14: error: values are nested"),
        ("a.yaml", "a: 1\nb: 2\na: 3", '3:1: error: duplicate key "a"'),
        ("a.yaml", "a: .nan", "1:4: error: JSON has no such number"),
        ("a.yaml", "a: &a [*a]", "1:8: error: the alias *a is inside its own anchor"),
        ("a.yaml", "a: *b", "1:4: error: the alias *b has no anchor"),
        ("a.yaml", BOMB, "7:10: error: aliases expand"),
        ("a.yaml", "a: !!binary aGk=", "1:4: error: the tag !!binary"),
        ("a.yaml", "a: 1\n---\nb: 2", "3:1: error: a second YAML document"),
        ("a.yaml", "[a]: 1", "1:1: error: a key must be text"),
        ("a.yaml", "<<: 1", "1:5: error: only mappings"),
        ("a.yaml", "é: \x00", "1:4: error: invalid YAML: U+0000"),
        ("a.yaml", "é:\n\t- b", "2:1: error: invalid YAML"),
    ],
    ids=lambda value: value[:30],
)
def test_faults_are_located(name, text, expected):
    with pytest.raises(InputError) as raised:
        load(name, text)
    assert str(raised.value).startswith(f"{name}:{expected}")
