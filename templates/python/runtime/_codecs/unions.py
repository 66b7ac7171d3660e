"""Decoders that choose a union's member. Each member's own is built when it is first chosen."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import cache
from typing import Any, TypeAlias

from .._catalog import Type
from .._errors import DecodeError, missing_keys
from .._runtime import UNSET, WireModel, _layout
from . import containers, values
from .memo import remembered
from .shapes import Route, required_keys
from .values import Codec

Build: TypeAlias = Callable[[Route], Codec]

_TAG_TYPES: Mapping[str, tuple[type, ...]] = {"string": (str,), "number": (int, float)}
# The key and the cases so far of each decoder that `by_tag` has built.
_switches: dict[Codec, tuple[str, dict[str, Codec]]] = {}


def by_json_type(routes: Mapping[str, Route], build: Build) -> Codec:
    by_class: dict[type, Codec] = {}
    expected = " or ".join(map(values.with_article, routes)) or "no value"

    def decode(data: Any) -> Any:
        decoder = by_class.get(type(data))
        if decoder is None:
            if (kind := values.json_type(data)) not in routes:
                raise values.mismatch(expected, data)
            decoder = by_class[type(data)] = build(routes[kind])
        return decoder(data)

    return decode


def next_route(switch: Route, tag: Any) -> Route | None:
    """Where a tag leads. `None` stands for a missing tag, and for an unknown or refused one."""
    if tag is None:
        return switch.get("absent")
    # An `ExactNumber` equals the nearest float, and is not that number.
    if isinstance(tag, str | int) or type(tag) is float:
        for case, route in switch["cases"]:
            # Python holds `True` and `1` equal.
            if case == tag and (type(case) is bool) == (type(tag) is bool):
                return route
    return None if _is_unknown(switch, tag) else switch.get("otherwise")


def _is_unknown(switch: Route, tag: Any) -> bool:
    kinds = switch.get("unknown", ())
    return type(tag) is not bool and any(
        isinstance(tag, _TAG_TYPES[kind]) for kind in kinds
    )


def by_tag(switch: Route, build: Build, unknown: Codec | None) -> Codec:
    key = switch["tag"]
    known = {tag for tag, _ in switch["cases"] if type(tag) is str}
    by_text: dict[str, Codec] = {}
    by_route: dict[int, Codec] = {}

    def decode(data: Any) -> Any:
        try:
            decoder = by_text[data[key]] if type(data) is dict else decode_other
        except (KeyError, TypeError):
            decoder = decode_other
        return decoder(data)

    def decode_other(data: Any) -> Any:
        data = values.json_object(data)
        tag = values.raw_value(data.get(key))
        is_new_text = type(tag) is str and tag not in known and _is_unknown(switch, tag)
        route = None if is_new_text else next_route(switch, tag)
        if route is not None:
            if id(route) not in by_route:
                by_route[id(route)] = build(route)
            if type(tag) is str and tag in known:
                by_text[tag] = by_route[id(route)]
            return by_route[id(route)](data)
        if unknown is not None and _is_unknown(switch, tag):
            return unknown(data)
        error = values.not_among((case for case, _ in switch["cases"]), tag)
        if key not in data:
            wording = f"{missing_keys(key)._wording}; it must be {error.expected}"
            raise DecodeError(error.expected, "nothing", key, wording=wording)
        error._steps.append(key)
        raise error

    _switches[decode] = key, by_text
    return decode


def array_of(decode_item: Codec) -> Codec:
    """For a tagged union, it has the dispatch written in, which saves a call for each item."""
    plain = containers.array(decode_item)
    if decode_item not in _switches:
        return plain
    key, by_text = _switches[decode_item]

    def decode(value: Any) -> Any:
        if type(value) is not list:
            return plain(value)
        items: list[Any] = []
        try:
            for item in value:
                try:
                    decoder = by_text[item[key]] if type(item) is dict else decode_item
                except (KeyError, TypeError):
                    decoder = decode_item
                items.append(decoder(item))
        except DecodeError as error:
            error._steps.append(len(items))
            raise
        return items

    return decode


def best_fit(members: Sequence[Type], tolerant: Build, build: Build | None) -> Codec:
    """The tolerant decoders choose the member. `build` gives another mode's to read it with."""
    required = [*enumerate(map(required_keys, members))]

    @cache
    def candidate(index: int) -> Codec:
        return tolerant(members[index])

    @cache
    def reader(index: int) -> Codec:
        return build(members[index]) if build else candidate(index)

    def viable(data: Any) -> list[int]:
        keys = data.keys() if isinstance(data, Mapping) else frozenset()
        if found := [index for index, needed in required if needed <= keys]:
            return found
        # The nearest candidate words the error best.
        nearest, needed = max(required, key=lambda each: len(each[1] & keys))
        if isinstance(data, Mapping) and 2 * len(needed & keys) < len(needed):
            got = "an object that no member fits, as each lacks required keys"
            raise DecodeError("a member of the union", got)
        return [nearest]

    @remembered
    def contest(data: Any) -> Any:
        """The result that understood the most, or else the error that got the furthest."""
        results = {}
        errors = {}
        for index in viable(data):
            try:
                results[index] = candidate(index)(data)
            except DecodeError as error:
                errors[index] = error
        if not results:
            index = max(errors, key=lambda each: len(errors[each]._steps))
            if build is None:
                raise errors[index]
        elif len(results) == 1:
            [index] = results
        else:
            index = max(results, key=lambda each: _understood(results[each]))
        return reader(index)(data) if build else results[index]

    def decode(data: Any) -> Any:
        found = viable(data)
        return reader(found[0])(data) if len(found) == 1 else contest(data)

    return decode


def by_keys(route: Route, build: Build, unknown: Codec | None) -> Codec:
    """Choose in an open union with no tag, by the members that an object resembles.

    Each member comes with the keys that must all be there, and those of which one may be missing.
    """
    routes = [*(member for member, _, _ in route["outlines"]), route["several"]]
    outlines = [
        (frozenset(keys), frozenset(most)) for _, keys, most in route["outlines"]
    ]

    @cache
    def reader(index: int) -> Codec:
        return build(routes[index])

    def decode(data: Any) -> Any:
        data = values.json_object(data)
        has = data.keys()
        alike = [
            index
            for index, (keys, most) in enumerate(outlines)
            if keys <= has and len(most - has) <= 1
        ]
        if not alike and unknown is not None:
            return unknown(data)
        return reader(alike[0] if len(alike) == 1 else -1)(data)

    return decode


def exclusive(decode_union: Codec, rivals: Sequence[Sequence[Codec]]) -> Codec:
    """For a `oneOf` whose members overlap. Of each group of rivals, a tag allows only one."""

    @remembered
    def decode(data: Any) -> Any:
        result = decode_union(data)
        fitting = [group for group in rivals if any(_fits(it, data) for it in group)]
        if len(fitting) > 1:
            got = f"one that fits {len(fitting)}"
            raise DecodeError("a value that fits only one member", got)
        return result

    return decode


def _fits(decoder: Codec, data: Any) -> bool:
    try:
        decoder(data)
    except DecodeError:
        return False
    return True


def _understood(result: Any) -> int:
    """Count the declared keys and known enum values in a result, at any depth."""
    score = 0
    pending = [result]
    while pending:
        value = pending.pop()
        if isinstance(value, WireModel):
            fields = [getattr(value, name) for name in _layout(value).attributes]
            present = [
                each for each in fields if each is not None and each is not UNSET
            ]
            score += len(present) + len(value._fixed_keys)
            pending += present
            pending += (value.extra_fields or {}).values()
        elif isinstance(value, Enum):
            score += 1
        elif isinstance(value, list | tuple):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
    return score
