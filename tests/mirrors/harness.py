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

A driver takes the suite `exact` by every route that a user has: the package's own entry point, the
language's usual JSON library, and a field of a type of its own. The line then has an answer for
each route, with the character 0x1E between them.
"""

import enum
import json
import subprocess
from collections import Counter
from dataclasses import dataclass, field, replace
from decimal import Decimal

from ahpgen import ir
from ahpgen.options import TargetOptions
from ahpgen.targets import render_target


class Limit(enum.Enum):
    FRACTION_IN_INTEGER = "a fraction, or `1.0`, in an integer field"
    PAST_53_BITS = "an integer that a double cannot hold, in a typed field"
    PAST_64_BITS = "an integer past 64 bits, in a typed field"
    PAST_DOUBLE = "a number that a double cannot hold, in a `number` field"
    PAST_DOUBLE_RANGE = "a number larger than any double, in a `number` field"
    WIDE_BITSET = "a bitset past 32 bits"
    LONE_SURROGATE = "half of a surrogate pair, in a typed field"
    SURROGATE_IN_KEY = "half of a surrogate pair, in a key"


@dataclass(frozen=True)
class Check:
    group: str
    label: str
    type: str
    text: str
    """The value, as JSON in ASCII."""
    valid: bool
    variant: str | None = None
    """For a union: the member's index in `Union.members`, or `unknown`."""
    limits: frozenset[Limit] = frozenset()
    """A language that has one of these may refuse the value, though it is valid."""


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
            lines.append(f"{suite_index}\t{indexes[check.type]}\t{check.text}\n")
    done = subprocess.run(
        command, input="".join(lines).encode(), capture_output=True, timeout=900, check=False
    )
    answers = done.stdout.decode().split("\n")[:-1]
    stopped_at = lines[min(len(answers), len(lines) - 1)]
    assert (done.returncode, len(answers)) == (0, len(lines)), f"{stopped_at}{done.stderr[-2000:]}"

    return judge(checks, answers, limits)


def judge(checks, answers, limits):
    """`checks` has a suite and a check for each line of `answers`."""
    outcome = Outcome()
    for (suite, check), line in zip(checks, answers, strict=True):
        excused = limits & check.limits
        for route, answer in enumerate(line.split("\x1e")):
            if check.valid and answer.startswith("refused\t") and excused:
                outcome.refused_by_limit[check.group] += 1
            elif fault := _fault(check, answer, exact_variant=not excused):
                where = (
                    f"{suite.package} {check.type} ({check.group}, {check.label}, route {route})"
                )
                outcome.failures.append(f"{where}: {fault}\n  in  {check.text}\n  out {answer!a}")
            else:
                outcome.passed[check.group] += 1
    return outcome


def _fault(check, answer, exact_variant):
    if answer.startswith("refused\t"):
        return "refused a valid value" if check.valid else None
    _, variant, text = answer.split("\t", 2)
    if not check.valid:
        return "accepted an invalid value"
    if not _same_value(_parsed(check.text), _parsed(text)):
        return "altered the value"
    if exact_variant and check.variant not in (None, variant):
        return f"chose variant {variant}, not {check.variant}"
    return None


def _parsed(text):
    return json.loads(text, parse_float=Decimal)


def _same_value(sent, back):
    """Every digit counts. A double may write `1.0` as `1`, but an integer stays one."""
    if type(sent) is Decimal and type(back) is int:
        return sent == back
    if type(sent) is not type(back):
        return False
    if isinstance(sent, dict):
        return sent.keys() == back.keys() and all(_same_value(sent[k], back[k]) for k in sent)
    if isinstance(sent, list):
        return len(sent) == len(back) and all(map(_same_value, sent, back))
    return sent == back
