"""Random pairs of sources, judged against the validator: no refused value goes unreported."""

import os
import random

import pytest

from ahpgen import ir
from ahpgen.comparison.compare import compare
from ahpgen.pipeline import load_protocol
from ahpgen.validation.checker import Checker
from tests.comparison.pairs import exported
from tests.support.values import Values

LEAVES = ["string", "number", "boolean", "null", "true", "'a'", "'b'", "1", "'a' | 'b'", "object"]
LEAVES += ["unknown", "E", "E.A", "E.A | E.B", "Id", "A[]", "B", "U", "Flags", "{}"]


class Author:
    """Writes the same source for the same seed, but for the choices that it is told to redo."""

    def __init__(self, seed, redone=()):
        self.seed, self.redone, self.asked = seed, redone, []

    def pick(self, place, options):
        self.asked.append(place)
        return random.Random(f"{self.seed} {place} {place in self.redone}").choice(options)

    def type(self, place, depth=2):
        forms = ["{0}[]", "{0} | {1}", "{0} | null", "[{0}, {1}]", "Record<string, {0}>", "object"]
        form = self.pick(place, ["leaf"] * 5 + forms * bool(depth))
        if form == "leaf":
            return self.pick(f"{place} leaf", LEAVES)
        if form == "object":
            return f"{{{self.fields(place, 'pq', depth - 1)}}}"
        parts = [f"({self.type(f'{place} {n}', depth - 1)})" if n in form else "" for n in "01"]
        return form.format(*parts)

    def fields(self, place, keys, depth=2, marks=("", "?", None)):
        chosen = {key: self.pick(f"{place} {key}?", marks) for key in keys}
        kept = ((key, mark) for key, mark in chosen.items() if mark is not None)
        return "".join(f"{key}{mark}: {self.type(f'{place} {key}', depth)}; " for key, mark in kept)

    def source(self):
        closed = ["", "/** @exhaustive */"]
        members = [
            "A | B",
            "A | B | {k: 'c'}",
            "A | {k: 'c'; x: 1}",
            "A | B | string",
            "A | {z: 1}",
        ]
        third = self.pick("E", ["", ", C = 'c'"])
        tag = self.pick("A tag", ["'a'", "E.A", "'a' | 'd'"])
        return f"""
        {self.pick("E closed", closed)} enum E {{A = 'a', B = 'b'{third}}}
        enum Flags {{X = 1 << 0{self.pick("Flags", ["", ", Y = 1 << 1"])}}}
        type Id = {self.pick("Id", ["string", "number", "string | null", "string[]"])}
        interface A {{k: {tag}; {self.fields("A", "xy")}}}
        interface B {{k: 'b'; {self.fields("B", "xy", marks=("?", None))}}}
        {self.pick("U closed", closed)} type U = {self.pick("U", members)}
        interface Params {{{self.fields("Params", "abc")}}}
        interface ClientMethods {{call: {{params: Params}}}}
        """


def refuses(reader, sender):
    checker, values = Checker(reader, closed=False), Values(sender, 0, unknown=False)
    params = ir.Ref("Params")
    sent = (values.valid(params) for _ in range(60) if values.samples.exists(params))
    return any(list(checker.faults(params, value)) for value in sent)


@pytest.mark.parametrize("seed", range(int(os.environ.get("AHPGEN_PAIRS", "100"))))
def test_a_refused_value_has_a_finding_that_names_the_right_peer(tmp_path, seed):
    author = Author(seed)
    texts = [author.source(), Author(seed, random.Random(seed).sample(author.asked, 3)).source()]
    for name, text in zip(("old.ts", "new.ts"), texts, strict=True):
        (tmp_path / name).write_text(exported(text))
    old, new = (load_protocol([tmp_path / name]) for name in ("old.ts", "new.ts"))
    broken = {peer for finding in compare(old, new) for peer in finding.breaks}
    assert ir.Peer.CLIENT in broken or not refuses(new, old), texts
    assert ir.Peer.HOST in broken or not refuses(old, new), texts
    assert compare(new, new) == []
