"""The diff gives the same answers on both sides of each threshold in `comparison/`."""

import random
from collections import Counter

import pytest

import ahpgen
from ahpgen.comparison.match.pairing import FEW, MOST_SHARERS
from ahpgen.comparison.reading.reader import DEEPEST
from ahpgen.comparison.side import LONGEST_PATH
from benchmarks.diff_workloads import WORKLOADS
from tests.cli.projects import write_tree
from tests.comparison.pairs import brief

AROUND_FEW = (FEW, FEW + 1, 2 * FEW + 1)


def rules(found):
    return Counter(each.rule.id for each in found)


@pytest.mark.parametrize("size", AROUND_FEW[:2])
@pytest.mark.parametrize("name", WORKLOADS)
def test_each_workload_of_the_benchmark(tmp_path, name, size):
    workload = WORKLOADS[name](size)
    sides = {f"old{workload.suffix}": workload.old, f"new{workload.suffix}": workload.new}
    write_tree(tmp_path, sides)
    found = ahpgen.diff(*(tmp_path / each for each in sides)).findings
    assert rules(found) == workload.findings


@pytest.mark.parametrize("size", [FEW, FEW + 1, FEW + 2, 2 * FEW + 2])
@pytest.mark.parametrize("member", ["{{p{0}: string}}", "{{kind: 'k{0}'; p: string}}"])
@pytest.mark.parametrize("is_named", [True, False])
def test_any_members_may_leave_a_union(diff, size, member, is_named):
    dice = random.Random(size)

    def source(numbers):
        listed = (f"M{n}" if is_named else member.format(n) for n in numbers)
        named = "".join(f"interface M{n} {member.format(n)}\n" for n in numbers if is_named)
        return f"{named}type U = {' | '.join(listed)}"

    for gone in (1, size - 2):
        old, new = source(range(size)), source(dice.sample(range(size), size - gone))
        assert rules(diff(old, new)) == {"union-member-removed": gone}
        assert len(diff(new, old)) == gone


@pytest.mark.parametrize("size", AROUND_FEW)
def test_shuffled_fields_are_paired_by_their_names(diff, size):
    def source(prefix, numbers):
        return (
            "interface A {" + "".join(f"{prefix}Value{n + 100}Text: string;" for n in numbers) + "}"
        )

    shuffled = random.Random(size).sample(range(size), size)
    found = diff(source("old", range(size)), source("new", shuffled))
    assert sorted(each.message for each in found) == [
        f"`A.newValue{n + 100}Text` used to have the key `oldValue{n + 100}Text`."
        for n in range(size)
    ]


@pytest.mark.parametrize("size", AROUND_FEW)
@pytest.mark.parametrize("equals", [MOST_SHARERS, MOST_SHARERS + 1])
def test_shuffled_types_are_paired_by_their_shapes(diff, size, equals):
    def source(name, numbers):
        return "".join(f"interface {name(n)} {{p{n // equals}: string}}\n" for n in numbers)

    shuffled = random.Random(size).sample(range(size), size)
    old, new = source("A{}".format, range(size)), source(lambda n: f"B{n + 500}", shuffled)
    assert rules(diff(old, new)) == {"type-renamed": size}


def chain(name, length, end):
    links = "".join(f"interface {name}{n} {{x: {name}{n + 1}}}\n" for n in range(length))
    return f"{links}interface {name}{length} {{x: {end}}}\n"


@pytest.mark.parametrize("length", [DEEPEST - 2, DEEPEST + 1, 400])
@pytest.mark.parametrize(
    ("end", "rule"), [("string", "union-member-added"), ("number", "closed-union-member-added")]
)
def test_a_new_member_that_differs_only_at_the_end_of_a_chain(diff, length, end, rule):
    old = chain("A", length, "string") + "type U = A0 | {y: 1}"
    assert brief(diff(old, chain("B", length, end) + old + " | B0")) == [f"{rule} U"]


@pytest.mark.parametrize("length", [LONGEST_PATH - 2, LONGEST_PATH + 1])
def test_a_swap_of_two_chains_that_differ_at_the_end(diff, length):
    both = chain("A", length, "string") + chain("B", length, "number")
    found = diff(both + "interface C {v: A0}", both + "interface C {v: B0}")
    assert rules(found) == {"type-changed": 1}
