"""No number loses a digit between `loads` and `dumps`."""

import copy
import json
import pickle
import random
from decimal import Decimal
from functools import partial

import pytest
from pydantic import TypeAdapter

from tests.mirrors.exact import DOUBLES, LONG_FRACTIONS, LONG_INTEGERS, NEAR_DOUBLES, OUT_OF_RANGE
from tests.support.packages import package_from_typescript

SOURCE = """
export type Shape = { kind: 1 } | { kind: 2 };
export interface Row {
  n?: number; /** @integer */ i?: number; half?: 1.5; all?: number[]; raw?: unknown;
  either?: string | number; byName?: Record<string, number>; shape?: Shape; pair?: [number, string]
}
"""
PLACES = [
    '{"n":%s}',
    '{"all":[1,%s]}',
    '{"either":%s}',
    '{"byName":{"a":%s}}',
    '{"pair":[%s,"a"]}',
    '{"raw":{"a":[%s]}}',
    '{"later":[{"a":%s}]}',
    '{"shape":{"kind":3,"a":%s}}',
]
LONG = ["1735689600.123456789", "1e-400", "-0.10000000000000001", "9007199254740993.0", "4.9e-324"]


@pytest.fixture(scope="module")
def wire(tmp_path_factory):
    return package_from_typescript(SOURCE, tmp_path_factory.mktemp("numbers"))


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("number", LONG)
def test_digits_are_kept_everywhere(wire, place, number):
    row = wire.loads(wire.Row, place % number)
    for twin in (row, copy.deepcopy(row), pickle.loads(pickle.dumps(row)), wire.encode(row)):
        assert wire.dumps(twin) == wire.dumps(twin, strict=True) == place % number


@pytest.mark.parametrize("number", ["1e999", "-1E+999", "9" * 5000], ids=lambda text: text[:8])
def test_a_vast_number_is_kept_where_untyped_and_refused_as_a_float(wire, number):
    assert wire.dumps(wire.loads(wire.Row, f'{{"raw":{number}}}')) == f'{{"raw":{number}}}'
    with pytest.raises(wire.DecodeError, match=r"\$\.n: expected a finite number"):
        wire.loads(wire.Row, f'{{"n":{number}}}')


@pytest.mark.parametrize("number", ["0.1", "1.50", "1e3", "-0.0", "1.2345678901234566e25", "7"])
def test_an_ordinary_number_is_a_plain_one(wire, number):
    assert type(wire.loads(wire.Row, f'{{"n":{number}}}').n) is type(json.loads(number))


def test_random_numbers_keep_their_value(wire):
    draw = random.Random(1)
    for _ in range(3000):
        digits = str(draw.randrange(10 ** draw.randint(1, 20)))
        exponent = draw.choice(["", f"e{draw.randint(-330, 300)}"])
        text = f"{draw.randrange(10)}.{digits}{exponent}"
        assert Decimal(wire.dumps(wire.loads(float, text))) == Decimal(text)


@pytest.mark.parametrize(
    "text",
    [
        '{"i":4503599627370497.5}',
        '{"i":123456789.000000001}',
        '{"i":1e-400}',
        '{"half":1.50000000000000000001}',
    ],
)
def test_a_type_judges_the_digits_and_not_the_nearest_float(wire, text):
    with pytest.raises(wire.DecodeError):
        wire.loads(wire.Row, text)


def test_a_whole_number_with_a_point_is_an_integer(wire):
    assert (
        wire.dumps(wire.loads(wire.Row, '{"i":9007199254740993.0}')) == '{"i":9007199254740993.0}'
    )


def test_a_tag_that_only_rounds_to_a_known_one_is_unknown(wire):
    shape = wire.loads("Shape", '{"kind":1.00000000000000000001}')
    assert wire.dumps(shape) == '{"kind":1.00000000000000000001}'
    assert type(shape) is wire.UnknownShape


def test_an_exact_number_is_a_float_that_prints_its_digits(wire):
    number = wire.ExactNumber("0.12345678901234567890")
    assert (str(number), f"{number}") == ("0.12345678901234567890",) * 2
    assert type(number + 1) is float
    assert wire.dumps(wire.Row(n=number)) == '{"n":0.12345678901234567890}'
    with pytest.raises(ValueError, match="not a number"):
        wire.ExactNumber('1,"admin":true')


@pytest.mark.parametrize("number", [*LONG_FRACTIONS, *OUT_OF_RANGE])
def test_pydantic_refuses_to_write_what_it_would_round(wire, number):
    row = wire.loads(wire.Row, f'{{"later":[{number}]}}')
    adapter = TypeAdapter(wire.Row)
    assert wire.dumps(adapter.dump_python(row)) == wire.dumps(row)
    for write in (adapter.dump_json, partial(adapter.dump_python, mode="json")):
        with pytest.raises(ValueError, match=r"\$\.later\[0\]: .* more digits than a float"):
            write(row)


@pytest.mark.parametrize("number", [*DOUBLES, *NEAR_DOUBLES, *LONG_INTEGERS])
def test_pydantic_writes_a_float_in_any_spelling_and_any_integer(wire, number):
    text = f'{{"later":{number}}}'
    written = TypeAdapter(wire.Row).dump_json(wire.loads(wire.Row, text))
    assert json.loads(written) == json.loads(text)
