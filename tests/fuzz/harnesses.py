"""Each harness turns dice into an input and checks it. It returns whether the input was taken."""

from functools import cache

from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets import TARGETS
from tests.fuzz.json_schema import schema_source
from tests.fuzz.properties import check_payload, check_source, payload
from tests.fuzz.typescript import typescript_source
from tests.support import REPO
from tests.support.packages import build_package
from tests.support.values import Values

_PROTOCOLS = (
    (REPO / "types", ReadOptions(numbers="integer")),
    (REPO / "tests/python/awkward.ts", None),
    (REPO / "tests/mirrors/unions.ts", None),
)


def typescript(dice, folder):
    return check_file(".ts", typescript_source(dice).encode(), dice, folder)


def json_schema(dice, folder):
    suffix, text = schema_source(dice)
    return check_file(suffix, text.encode(), dice, folder)


def check_file(suffix, content, dice, folder):
    """One target for each input: a fuzzer learns more from many inputs than from slow ones."""
    (path := folder / f"input{suffix}").write_bytes(content)
    return check_source(path, [dice.choice(TARGETS)], dice)


def decoders(dice, folder):
    package, values, names = dice.choice(models(folder))
    values.dice = dice
    name = dice.choice(names)
    return check_payload(package, name, payload(values, name, dice))


@cache
def models(folder):
    built = []
    for source, options in _PROTOCOLS:
        values = Values(load_protocol([source], options), 0, fractions=True)
        built.append((build_package([source], folder, options), values, values.names()))
    return built


HARNESSES = {"typescript": typescript, "json-schema": json_schema, "decoders": decoders}
