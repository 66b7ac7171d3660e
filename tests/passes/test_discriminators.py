"""The tag that a member of a discriminated union is written with."""

import pytest

from ahpgen import ir
from ahpgen.pipeline import load_protocol
from tests.support import REPO


@pytest.fixture(scope="module")
def pets():
    return load_protocol([REPO / "tests" / "mirrors" / "pets.yaml"])


@pytest.mark.parametrize(
    ("name", "values", "implied"),
    [
        ("Cat", ("cat",), ir.Literal("cat")),
        ("Dog", ("dog", "puppy"), None),
        ("Fish", ("fish",), ir.Literal("fish")),
        ("Bird", ("Bird",), ir.Literal("Bird")),
        ("Newt", ("newt",), ir.Literal("newt", "Species")),
    ],
)
def test_a_tag_is_implied_where_one_value_chooses_the_member(pets, name, values, implied):
    tag = pets.types[name].find("pet_type")
    assert (tag.tag_values, tag.implied_tag) == (values, implied)
    assert pets.types[name].find("name").tag_values == ()


def test_no_tag_is_implied_for_a_catch_all_or_an_optional_literal(tmp_path):
    source = tmp_path / "a.ts"
    source.write_text("""
        export interface A { type: "a" }
        export interface B { type?: "b"; n: number }
        export interface Other { type: string; text: string }
        export type U = A | B | Other;
    """)
    types = load_protocol([source]).types
    assert [types[name].find("type").implied_tag for name in ("A", "B", "Other")] == [None] * 3
    assert types["Other"].find("type").tag_values == ()


def test_unions_that_disagree_imply_no_tag(tmp_path):
    source = tmp_path / "a.ts"
    source.write_text("""
        export interface A { k: string }
        export interface B { k: "b" }
        /** @chooses A {"k": ["one"]} */
        export type U = A | B;
        /** @chooses A {"k": ["two"]} */
        export type V = A | B;
    """)
    tag = load_protocol([source]).types["A"].find("k")
    assert (tag.tag_values, tag.implied_tag) == (("one", "two"), None)
