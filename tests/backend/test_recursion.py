import random
import sys

import pytest

from ahpgen import ir
from ahpgen.backend.recursion import Recursion
from ahpgen.options import TargetOptions
from ahpgen.targets import TARGETS, render_target


def structs(edges):
    return "\n".join(
        f"export interface T{node} {{ {''.join(f'f{to}: T{to}; ' for to in targets)} id: string }}"
        for node, targets in edges.items()
    )


@pytest.mark.parametrize("seed", range(20))
def test_a_field_is_boxed_exactly_when_it_leads_back(generate, seed):
    dice = random.Random(seed)
    edges = {node: dice.sample(range(12), dice.randint(0, 2)) for node in range(12)}
    reach = {node: {*targets} for node, targets in edges.items()}
    for _ in edges:
        reach = {node: found.union(*map(reach.get, found)) for node, found in reach.items()}
    recursion = Recursion(generate.protocol(structs(edges)))
    assert {*recursion.endless} == {f"T{node}" for node in edges if node in reach[node]}
    for node, to in [(start, end) for start in edges for end in edges[start]]:
        assert recursion.needs_indirection(f"T{node}", ir.Ref(f"T{to}")) == (node in reach[to])


@pytest.mark.slow
@pytest.mark.parametrize("last", ["id", "token"])
@pytest.mark.parametrize("target", TARGETS)
def test_the_work_for_a_chain_grows_in_step_with_it(generate, target, last):
    def calls(length):
        chain = structs({n: [n + 1] for n in range(length)})
        protocol = generate.protocol(f"{chain}\nexport interface T{length} {{ {last}: string }}")
        events = []
        sys.setprofile(lambda *_: events.append(None))
        try:
            render_target(target, protocol, TargetOptions(package="demo"))
        finally:
            sys.setprofile(None)
        return len(events)

    calls(1)  # Imports are not part of the work.
    assert calls(400) < 5 * calls(100)
