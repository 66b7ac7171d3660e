"""What the passes refuse, and where they say it is."""

from pathlib import Path

import pytest

from ahpgen import ir
from ahpgen.diagnostics import InputError, Report, Source, Span
from ahpgen.draft import AnyOf, Array, Definition, Draft, Exact, Link, Object, Property, Tuple
from ahpgen.ir import NO_DOC, Doc, Primitive
from ahpgen.options import ReadOptions
from ahpgen.passes import build_protocol
from ahpgen.passes.limits import MAX_CONTAINERS, MAX_TUPLES
from ahpgen.passes.links import MAX_CHAIN
from ahpgen.passes.unions import MAX_NESTED_TAGS, MAX_SWITCHES

ROOT = Path("/protocol")
SOURCE = Source("a.ts", "")
FIELD_LINE = 900


def build(shapes, doc=NO_DOC, **options):
    """Each definition stands on the line of its position."""
    definitions = [
        Definition(
            key=name, name=name, shape=shape, path=ROOT / "a.ts", span=Span(SOURCE, n), doc=doc
        )
        for n, (name, shape) in enumerate(shapes.items(), 1)
    ]
    return build_protocol(Draft(definitions), [ROOT], ReadOptions(**options), Report())


def errors(shapes, doc=NO_DOC, **options):
    with pytest.raises(InputError) as raised:
        build(shapes, doc, **options)
    return [(each.span and each.span.line, each.message) for each in raised.value.diagnostics]


def struct(doc=NO_DOC, **fields):
    span = Span(SOURCE, FIELD_LINE)
    return Object(tuple(Property(key, shape, False, span, doc) for key, shape in fields.items()))


def wrapped(wrap, count, shape=Primitive.STRING):
    for _ in range(count):
        shape = wrap(shape)
    return shape


@pytest.mark.parametrize(
    ("shapes", "path"),
    [
        ({"A": Link("A")}, "A -> A"),
        ({"A": Link("B"), "B": Link("C"), "C": Link("A")}, "A -> B -> C -> A"),
        ({"A": AnyOf((Exact(1), AnyOf((Link("B"),)))), "B": Link("A")}, "A -> B -> A"),
    ],
)
def test_a_type_that_is_its_own_alternative(shapes, path):
    assert errors(shapes) == [(1, f"A is defined as itself: {path}")]


@pytest.mark.parametrize("wrap", [Array, lambda a: struct(a=a), lambda a: Tuple((a, a), 0)])
def test_a_type_may_hold_itself(wrap):
    assert "A" in build({"A": AnyOf((wrap(Link("A")), Primitive.NULL))}).types


def test_a_long_chain_is_reported_once_where_it_gets_too_long():
    chain = {f"A{n}": Link(f"A{n - 1}") if n else Primitive.STRING for n in range(5000)}
    message = f"A{MAX_CHAIN + 1} leads through more than {MAX_CHAIN} aliases and unions"
    assert errors(chain) == [(MAX_CHAIN + 2, message)]


@pytest.mark.parametrize(
    ("name", "holder"),
    [
        ("Field", lambda deep: struct(a=deep)),
        ("CommandMap", lambda deep: struct(call=struct(params=deep))),
        ("CommandMap", lambda deep: struct(call=struct(params=Primitive.NULL, result=deep))),
    ],
)
def test_containers_are_counted_through_aliases(name, holder):
    shapes = {"Inner": wrapped(Array, MAX_CONTAINERS - 1), name: holder(Array(Link("Inner")))}
    assert build(shapes)
    shapes[name] = holder(Array(Object((), Link("Inner"))))
    assert errors(shapes) == [(FIELD_LINE, "arrays and maps are nested more than 24 deep here")]


def test_an_object_starts_the_count_again():
    assert build({"A": wrapped(lambda a: struct(a=wrapped(Array, MAX_CONTAINERS, a)), 2)})


def test_tuples_are_counted_across_arrays():
    deep = wrapped(lambda inner: Array(Tuple((), 0, inner)), MAX_TUPLES + 1)
    assert errors({"A": deep}) == [(1, "tuples are nested more than 8 deep here")]


@pytest.mark.parametrize(
    ("tag", "body", "wanted"),
    [
        ("minimum", "", "a number"),
        ("maximum", "ten", "a number"),
        ("exclusiveMinimum", "NaN", "a number"),
        ("exclusiveMaximum", "1e999", "a number"),
        ("minLength", "-1", "a whole number, 0 or more"),
        ("maxItems", "1.5", "a whole number, 0 or more"),
    ],
)
def test_a_bound_that_is_no_number(tag, body, wanted):
    doc, message = Doc(tags=((tag, body),)), f"@{tag} needs {wanted}, not {body!r}"
    shapes = {"Alias": Primitive.NUMBER, "Holder": struct(doc, a=Primitive.NUMBER)}
    assert errors(shapes, doc) == [(1, message), (2, message), (FIELD_LINE, message)]


def test_a_bound_may_be_followed_by_prose():
    doc = Doc(tags=(("minimum", "-2.5 at the least"), ("maxItems", "3.0")))
    found = build({"A": Primitive.NUMBER}, doc).types["A"].constraints
    assert found == ir.Constraints(minimum=-2.5, max_items=3)


@pytest.mark.parametrize(
    ("name", "hint"),
    [("Order.totl", "Did you mean 'Order.total'?"), ("zzz", "Write it as `Type` or `Type.field`.")],
)
def test_a_configured_tag_on_nothing(name, hint):
    shapes, tags = {"Order": struct(total=Primitive.NUMBER)}, {name: ("integer",)}
    with pytest.raises(InputError, match=f"names '{name}', which is no type or field") as raised:
        build(shapes, tags=tags)
    assert raised.value.diagnostics[0].hint == hint
    assert "Order" in build(shapes, tags=tags, tags_may_miss=True).types


def test_a_configured_bound_is_checked_too():
    found = errors({"A": Primitive.NUMBER}, tags={"A": ("minimum x",)})
    assert found == [(1, "@minimum needs a number, not 'x'")]


def switches(dispatch, depth=1):
    """The depth of each switch."""
    if isinstance(dispatch, ir.Switch):
        yield depth
        for then in (*dict(dispatch.cases).values(), dispatch.absent, dispatch.otherwise):
            yield from switches(then, depth + 1)


def test_tags_that_multiply_give_way_to_best_fit():
    def member(number):
        tag = {f"k{number // 2}": Exact("ab"[number % 2])}
        return struct(**{f"k{key}": Primitive.STRING for key in range(12)} | tag)

    union = build({"A": AnyOf(tuple(map(member, range(24))))}).types["A"]
    dispatch = dict(union.routes)[ir.Kind.OBJECT]
    depths = list(switches(dispatch))
    assert (len(depths), max(depths)) == (MAX_SWITCHES, MAX_NESTED_TAGS)
    assert set(ir.members_of(dispatch)) == set(union.members)
