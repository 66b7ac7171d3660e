"""JSON texts that a parser or a writer is apt to alter, in each kind of place in `exact.ts`."""

from tests.mirrors.harness import Check, Limit

# A double holds each of these: its shortest spelling is the same number.
DOUBLES = """
    0.1 1.50 -2.5e-7 0.30000000000000004 5e-324 1e21 3.602879701896397e16
    1.7976931348623157e308 0e-999 1735689600.1234567
""".split()  # noqa: SIM905
# As precise as a double, but not its shortest spelling: C's `%.17g` writes such numbers.
NEAR_DOUBLES = ["0.10000000000000001", "-9.9999999999999995e-8", "1.2345678901234567e25"]
LONG_FRACTIONS = """
    4503599627370497.5 123456789.000000001 1735689600.123456789 1e-400 -1E-400 2.5e-324
    1.50000000000000000001 0.1234567890123456789012345678901234567890123
""".split()  # noqa: SIM905
LONG_INTEGERS = [
    *("18446744073709551617", "-9223372036854775809"),
    *("1000000000000000000001", "100000000000000000000001", "7" * 400),
]
PAST_53_BITS = "9007199254740993"
OUT_OF_RANGE = ["1e400", "-1.5E+400"]

# No model understands what is at `#`, so every language keeps it.
UNTYPED_PLACES = [
    ("Sample", '{"new":#}'),
    ("Sample", '{"raw":#,"ratio":2.0}'),
    ("Sample", '{"bag":{"a":[{"b":#}]}}'),
    ("Sample", '{"pair":["a",#]}'),
    ("Event", '{"kind":"later","at":#}'),
    ("Event", '{"at":#,"kind":"tock"}'),
    ("Raw", "#"),
    ("Bag", '{"a":#}'),
    ("Raws", "[#]"),
    ("Couple", '["a",#]'),
]
NUMBER_PLACES = [
    ("Sample", '{"ratio":#}'),
    ("Sample", '{"ratios":[1,#]}'),
    ("Sample", '{"either":#}'),
    ("Event", '{"kind":"tick","at":#}'),
]
OTHER_UNTYPED = [
    r'"a\ud800"',
    r'["\udc00\n\"","\ud83d\ude00"]',
    r'{"\u00e9":1,"e\u0301":2}',
    # What serde_json and the TypeScript mirror use to stand for a number.
    '{"$serde_json::private::Number":"1"}',
    '{"$serde_json::private::RawValue":"1"}',
    '{"text":"1","exactNumber":0}',
]


def exact_checks():
    numbers = [*DOUBLES, *NEAR_DOUBLES, *LONG_FRACTIONS, *LONG_INTEGERS, *OUT_OF_RANGE]
    numbers.append(PAST_53_BITS)
    yield from _kept(UNTYPED_PLACES, [*numbers, *OTHER_UNTYPED])
    yield from _kept([("Sample", "#"), ("Raw", "#")], [r'{"\u00e9":1,"e\u0301":2}'])
    yield from _kept([("Sample", "#"), ("Raws", "[#]")], [r'{"\ud800":1}'], Limit.SURROGATE_IN_KEY)
    yield from _kept([("Sample", '{"text":#}')], [r'"\ud800"'], Limit.LONE_SURROGATE)

    yield from _kept(NUMBER_PLACES, [*DOUBLES, *NEAR_DOUBLES])
    yield from _kept([("Sample", '{"ratios":[0.1,#,0.1],"ratio":0.1}')], NEAR_DOUBLES)
    yield from _kept([("Ratio", "#"), ("Ratios", "[#]")], NEAR_DOUBLES, Limit.PAST_DOUBLE)
    yield from _kept(NUMBER_PLACES, [*LONG_FRACTIONS, *LONG_INTEGERS], Limit.PAST_DOUBLE)
    yield from _kept(NUMBER_PLACES, [PAST_53_BITS], Limit.PAST_DOUBLE)
    yield from _kept(NUMBER_PLACES, OUT_OF_RANGE, Limit.PAST_DOUBLE, Limit.PAST_DOUBLE_RANGE)
    yield from _refused([("Sample", '{"inner":#}'), ("Sample", '{"bag":#}')], numbers)

    count = [("Sample", '{"count":#}')]
    yield from _refused(count, [*LONG_FRACTIONS, NEAR_DOUBLES[0]])
    yield from _kept(count, [PAST_53_BITS], Limit.PAST_53_BITS)
    yield from _kept(count, LONG_INTEGERS, Limit.PAST_53_BITS, Limit.PAST_64_BITS)
    yield from _kept(count, ["7.0", "70e-1"], Limit.FRACTION_IN_INTEGER)
    whole = [f"{PAST_53_BITS}.0"]
    yield from _kept(count, whole, Limit.FRACTION_IN_INTEGER, Limit.PAST_53_BITS)

    literals = [("Sample", '{"exactly":#}'), ("Fixed", '{"v":#}')]
    yield from _kept(literals, ["1.5", "1.50", "15e-1"])
    yield from _refused(literals, ["1.50000000000000000001", "1.49999999999999999999"])
    # It is near the known tag 1, but is another number: so the variant is unknown.
    yield from _kept([("Versioned", '{"v":#}')], ["1.00000000000000000001"])


def _kept(places, values, *limits):
    for name, form in places:
        for value in values:
            text = form.replace("#", value)
            yield Check("exact values", value[:30], name, text, True, limits=frozenset(limits))


def _refused(places, values):
    for name, form in places:
        for value in values:
            yield Check("exact values", value[:30], name, form.replace("#", value), False)
