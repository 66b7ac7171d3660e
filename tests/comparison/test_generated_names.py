"""A name in generated code that goes, moves or changes its meaning is a code break."""

import pytest

import ahpgen
from tests.cli.projects import write_tree
from tests.comparison import test_rules, test_shapes
from tests.comparison.pairs import brief, edit, findings
from tests.support import REPO

LANGUAGES = ("python", "typescript", "csharp", "go", "rust", "kotlin", "swift")

CASES = {
    "interface Edit {_meta?: object; «→meta?: string»}": [
        "generated-name-reused Edit._meta",
        "optional-field-added Edit.meta",
    ],
    "interface P {_meta?: 1; «→meta?: 2»}\ninterface A extends P {}\ninterface B extends P {}": [
        "generated-name-reused P._meta",
        "optional-field-added P.meta",
    ],
    "interface Edit {was?: «{uri: string}→Side»}\n«→interface Side {uri: string}»": [
        "generated-name-removed Edit.was"
    ],
    "interface Edit {mode: «'a' | 'b'→Mode»}\n«→type Mode = 'a' | 'b'»": [
        "generated-name-removed Edit.mode"
    ],
    "interface Edit {was: {uri: string}}\n«→interface EditWas {n: number}»": [
        "generated-name-reused Edit.was",
        "type-added EditWas",
    ],
    "type U = {a: 1} | {b: 1}«→ | {a: 1; c: 1}»": [
        "generated-name-removed U",
        "union-member-added U",
    ],
    "interface Edit {was: «{uri: string}→EditWas»}\n«→interface EditWas {uri: string}»": [],
    "interface «Edit→Change» {was: {uri: string}; k: 'a' | 'b'}": ["type-renamed Change"],
    "interface Edit {«was→wasAt»: {k: 'a' | 'b'}}": ["field-renamed Edit.wasAt"],
}


@pytest.mark.parametrize("template", CASES)
def test_findings(tmp_path, template):
    assert brief(findings(tmp_path, *edit(template), LANGUAGES)) == CASES[template]


def test_an_alias_keeps_a_name_where_a_language_has_aliases(tmp_path):
    texts = edit(
        "interface Edit {was: «{a: 1}→Side»}\n«→interface Side {a: 1}\ntype EditWas = Side»"
    )
    assert "generated-name-removed Edit.was" not in brief(findings(tmp_path, *texts, ["python"]))
    assert "generated-name-removed Edit.was" in brief(findings(tmp_path, *texts, ["csharp"]))


@pytest.mark.parametrize("expected", test_rules.CASES)
def test_a_break_is_not_repeated_for_its_names(tmp_path, expected):
    texts = edit(test_rules.CASES[expected].replace("¶", ""))
    assert brief(findings(tmp_path, *texts, LANGUAGES)) == [expected]


@pytest.mark.parametrize("template", test_shapes.CHANGED)
def test_a_copy_under_another_file_name_keeps_its_names(tmp_path, template):
    assert findings(tmp_path, *[edit(template)[1]] * 2, ["python", "rust"]) == []


def test_a_source_keeps_its_own_names():
    source = REPO / "types"
    assert not ahpgen.diff(source, source, config=REPO / "ahpgen.yaml").findings


def test_the_message_names_the_targets_and_both_meanings(tmp_path):
    texts = edit("interface Edit {_meta?: object; «→meta?: string»}")
    assert findings(tmp_path, *texts, ("python", "typescript", "rust"))[0].message == (
        "In python, `Edit.meta` stood for the key `_meta` and now stands for the key `meta`, "
        "and likewise in rust."
    )


@pytest.fixture
def moved(tmp_path):
    user, used = "export interface A {b: B}\n", "export interface B {x: string}\n"
    imported = "import type {B} from './sub/b.js'\n"
    write_tree(
        tmp_path, {"old/a.ts": user + used, "new/a.ts": imported + user, "new/sub/b.ts": used}
    )
    return tmp_path


def test_a_move_breaks_the_default_targets(moved):
    result = ahpgen.diff(moved / "old", moved / "new", fail_on="code")
    assert brief(result.findings) == ["generated-name-moved B"]
    assert not result.ok


def test_only_the_configured_targets_count(moved):
    write_tree(moved, {"ahpgen.yaml": "sources: [new]\npackage: p\ntargets: [go, docs]\n"})
    assert not ahpgen.diff(moved / "old", config=moved / "ahpgen.yaml").findings
