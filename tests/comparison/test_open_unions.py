"""Changes to an open union that has no tag."""

import pytest

from tests.comparison.pairs import brief, edit, findings

MEMBERS = """
interface Cat { id: string; name: string; lives: number }
interface Dog { id: string; name: string; bark: string }
"""
OPEN = "/** @nonexhaustive */"


def changes(tmp_path, template):
    found = brief(findings(tmp_path, *edit(MEMBERS + template)))
    return [each for each in found if not each.startswith("type-added")]


@pytest.mark.parametrize(
    ("tag", "member", "rule"),
    [
        (OPEN, "{ id: string; name: string; fins: number }", "union-member-added"),
        ("", "{ id: string; name: string; fins: number }", "closed-union-member-added"),
        (OPEN, "{ id: string; lives: number; fins: number }", "closed-union-member-added"),
        (OPEN, "{ id: string; bark?: string; fins: number }", "closed-union-member-added"),
        (OPEN, "{ id: string; name: string; lives: number; fins: 2 }", "union-member-added"),
        (OPEN, "Record<string, number>", "closed-union-member-added"),
    ],
)
def test_a_new_member_is_safe_unless_it_looks_like_a_broken_old_one(tmp_path, tag, member, rule):
    assert changes(tmp_path, f"{tag} type Pet = Cat | Dog «→| {member}»;") == [f"{rule} Pet"]


@pytest.mark.parametrize(
    ("template", "finding"),
    [
        (f"«→{OPEN}» type Pet = Cat | Dog;", "union-opened Pet"),
        (f"«{OPEN}→» type Pet = Cat | Dog;", "union-closed Pet"),
        (f"«{OPEN}→» type Pet = Cat | string;", "union-closed Pet"),
        (f"interface Home {{ «{OPEN}→» pet: Cat | Dog }}", "union-closed Home.pet"),
        (f"{OPEN} type Pet = Cat | Dog «| {{ fins: number }}→»;", "union-member-removed Pet"),
    ],
)
def test_opening_closing_and_taking_away(tmp_path, template, finding):
    assert changes(tmp_path, template) == [finding]
