"""The decoder of every type, in each mode.

Nothing here takes a lock. Two threads may both build a decoder, and either one will do.
"""

from functools import partial
from typing import Any

from .._catalog import TYPED_FORMATS, Description, Type, describe, kind_of, load
from . import containers, unions, values
from .compiling import late
from .modes import Mode
from .shapes import Route
from .struct_decoder import StructDecoder
from .values import Codec


class Decoders:
    def __init__(self, mode: Mode, tolerant: "Decoders | None" = None) -> None:
        """`tolerant` chooses each union's member, so that all modes pick the same."""
        self.mode = mode
        self._tolerant = tolerant
        self._named = dict(values.PRIMITIVES)

    def of(self, type_: Type) -> Codec:
        match type_:
            case str(name):
                if name not in self._named:
                    self._named.setdefault(name, self._declared(name))
                return self._named[name]
            case ["literal", value]:
                return values.exactly(value)
            case ["subset", enum, allowed]:
                return values.some_of(self.of(enum), allowed)
            case ["nullable", inner]:
                return containers.nullable(self.of(inner))
            case ["array", item]:
                return self._array(self.of(item))
            case ["map", item, *keyed]:
                rules = [(pattern, self.of(each)) for pattern, each in keyed]
                return self._mapping(self.of(item), rules)
            case ["tuple", first, required, rest, last]:
                return containers.positional(
                    [*map(self.of, first)],
                    required,
                    self.of(rest) if rest else None,
                    [*map(self.of, last)],
                )
            case ["either", *members]:
                return self._best_fit(members)
            case ["format", inner, name]:
                return self._formatted(self.of(inner), name)
            case ["checked", inner, rules]:
                return self._constrained(self.of(inner), rules)
        raise LookupError(f"{type_!r} is not a type expression")

    def _declared(self, name: str) -> Codec:
        description = describe(name)
        match kind_of(name):
            case "struct":
                decoder = self._struct(name)
            case "enum":
                decoder = values.member_of(
                    load(name), is_open=self._is_open(description)
                )
            case "flags":
                decoder = values.flags(load(name))
            case "alias" if description.get("recursive"):
                decoder = late(self.of, description["type"])
            case "alias":
                decoder = self.of(description["type"])
            case _:
                decoder = self._union(description)
        return self._constrained(decoder, description.get("rules", []))

    def _is_open(self, description: Description) -> bool:
        if self.mode is Mode.STRICT:
            return description.get("open") == "always"
        return "open" in description

    def _union(self, union: Description) -> Codec:
        build = partial(self._route, union)
        first, *others = [*union["routes"].values()] or [None]
        if isinstance(first, dict) and not others:
            decoder = build(first)
        else:
            decoder = unions.by_json_type(union["routes"], build)
        return (
            self._formatted(decoder, union["format"]) if "format" in union else decoder
        )

    def _route(self, union: Description, route: Route) -> Codec:
        if not isinstance(route, dict):
            return self.of(route)
        if "best" in route:
            return self._best_fit(route["best"])
        unknown = late(load, union["unknown"]) if self._is_open(union) else None
        choose = unions.by_tag if "tag" in route else unions.by_keys
        return choose(route, partial(self._route, union), unknown)

    def _best_fit(self, members: list[Type]) -> Codec:
        if self._tolerant is None:
            return unions.best_fit(members, self.of, None)
        return unions.best_fit(members, self._tolerant.of, self.of)

    def _formatted(self, decoder: Codec, name: str) -> Codec:
        if not TYPED_FORMATS:
            return decoder
        from .formats import parsing

        return parsing(decoder, name)

    def _constrained(self, decoder: Codec, rules: list[Any]) -> Codec:
        if not rules or self.mode is Mode.TOLERANT:
            return decoder
        from .rules import EXACT, LENIENT

        checks = EXACT if self.mode is Mode.STRICT else LENIENT
        schemas = [checks.of(each) for each in rules if isinstance(each, dict)]
        decoder = self._checked(decoder, schemas) if schemas else decoder
        for rule in rules:
            if isinstance(rule, list) and self.mode is Mode.STRICT:
                rivals = [[late(self.of, it) for it in each] for each in rule[1:]]
                decoder = unions.exclusive(decoder, rivals)
        return decoder

    # What the collector of faults does in another way

    def _struct(self, name: str) -> Codec:
        return StructDecoder(name, self.mode, self.of).compile()

    def _array(self, decode_item: Codec) -> Codec:
        return unions.array_of(decode_item)

    def _mapping(self, decode_item: Codec, keyed: containers.KeyedCodecs) -> Codec:
        return containers.mapping(decode_item, keyed)

    def _checked(self, decoder: Codec, checks: list[Codec]) -> Codec:
        def decode(data: Any) -> Any:
            result = decoder(data)
            for check in checks:
                check(data)
            return result

        return decode


TOLERANT = Decoders(Mode.TOLERANT)
DECODERS = {
    Mode.TOLERANT: TOLERANT,
    Mode.CONSTRAINED: Decoders(Mode.CONSTRAINED, TOLERANT),
    Mode.STRICT: Decoders(Mode.STRICT, TOLERANT),
}
