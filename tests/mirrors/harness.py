"""Runs the corpus through one language's driver, and judges the answers.

A language is a module in `languages/`, named after its target, with:

- `install()`, which puts the compiler into `toolchains.CACHE` unless it is there.
- `build(suites, folder)`, which writes and compiles each suite's mirror, with warnings as errors,
  and a driver for them. It returns the driver's command.
- `LIMITS`, the kinds of valid value that the language may refuse, since it could only alter them.

The driver reads lines of `SUITE<tab>TYPE<tab>JSON`, where the two are indexes into `suites` and
`protocol.types`, and the JSON is ASCII. For each it decodes the text, and prints one line in UTF-8:
`refused<tab>reason`, or `ok<tab>VARIANT<tab>JSON` with the value encoded again. For a union,
VARIANT is the index in `Union.members` of the member that it holds, or `unknown`.
"""

import enum
import json
import re
import subprocess
from collections import Counter
from dataclasses import dataclass, field, replace

from ahpgen import ir
from ahpgen.options import TargetOptions
from ahpgen.targets import render_target


class Limit(enum.Enum):
    FRACTION_IN_INTEGER = "a fraction, or `1.0`, in an integer field"
    PAST_53_BITS = "an integer that a double cannot hold"
    PAST_64_BITS = "an integer past 64 bits"
    WIDE_BITSET = "a bitset past 32 bits"
    LONE_SURROGATE = "a string with half of a surrogate pair"


@dataclass
class Outcome:
    passed: Counter = field(default_factory=Counter)
    """Checks by group."""
    refused_by_limit: Counter = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)


def write_mirror(target, suite, folder, settings=None):
    options = TargetOptions(package=suite.package, settings=settings or {})
    protocol = suite.protocol
    if target in ("rust", "swift"):
        protocol = _without_half_surrogates(protocol)
    for name, text in render_target(target, protocol, options).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def _without_half_surrogates(protocol):
    """Such a member is an error when generating. The corpus still sends it, to be refused."""
    types = dict(protocol.types)
    for name, each in types.items():
        if isinstance(each, ir.StringEnum):
            kept = (m for m in each.members if not any("\ud800" <= c <= "\udfff" for c in m.value))
            types[name] = replace(each, members=tuple(kept))
    return replace(protocol, types=types)


def run_corpus(command, suites, limits):
    checks, lines = [], []
    for suite_index, suite in enumerate(suites):
        indexes = {name: index for index, name in enumerate(suite.protocol.types)}
        for check in suite.checks:
            checks.append((suite, check))
            lines.append(f"{suite_index}\t{indexes[check.type]}\t{json.dumps(check.value)}\n")
    done = subprocess.run(
        command, input="".join(lines).encode(), capture_output=True, timeout=900, check=False
    )
    answers = done.stdout.decode().split("\n")[:-1]
    stopped_at = lines[min(len(answers), len(lines) - 1)]
    assert (done.returncode, len(answers)) == (0, len(lines)), f"{stopped_at}{done.stderr[-2000:]}"

    outcome = Outcome()
    for (suite, check), answer in zip(checks, answers, strict=True):
        excused = limits & _limits_reached(check)
        if check.valid and answer.startswith("refused\t") and excused:
            outcome.refused_by_limit[check.group] += 1
        elif fault := _fault(check, answer, exact_variant=not excused):
            where = f"{suite.package} {check.type} ({check.group}, {check.label})"
            outcome.failures.append(f"{where}: {fault}\n  in  {check.value!a}\n  out {answer!a}")
        else:
            outcome.passed[check.group] += 1
    return outcome


def _fault(check, answer, exact_variant):
    if answer.startswith("refused\t"):
        return "refused a valid value" if check.valid else None
    _, variant, text = answer.split("\t", 2)
    if not check.valid:
        return "accepted an invalid value"
    if not _same_value(check.value, json.loads(text)):
        return "altered the value"
    if exact_variant and check.variant not in (None, variant):
        return f"chose variant {variant}, not {check.variant}"
    return None


def _same_value(sent, back):
    """As `same_json`, except that a double may write `1.0` as `1`. An integer stays one."""
    if type(sent) is float and type(back) is int:
        return sent == back
    if type(sent) is not type(back):
        return False
    if isinstance(sent, dict):
        return sent.keys() == back.keys() and all(_same_value(sent[k], back[k]) for k in sent)
    if isinstance(sent, list):
        return len(sent) == len(back) and all(map(_same_value, sent, back))
    return sent == back


def _limits_reached(check):
    leaves = list(_leaves(check.value))
    integers = [leaf for leaf in leaves if type(leaf) is int]
    reached = {
        Limit.FRACTION_IN_INTEGER: check.fraction_in_integer,
        Limit.WIDE_BITSET: check.wide_bitset,
        Limit.PAST_53_BITS: any(abs(each) >= 2**53 for each in integers),
        Limit.PAST_64_BITS: any(not -(2**63) <= each < 2**63 for each in integers),
        Limit.LONE_SURROGATE: any(
            re.search("[\ud800-\udfff]", leaf) for leaf in leaves if isinstance(leaf, str)
        ),
    }
    return {limit for limit, applies in reached.items() if applies}


def _leaves(value):
    if isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _leaves(item)
    else:
        yield value
