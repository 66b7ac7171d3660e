"""A request need not have what is `readOnly`, nor a response what is `writeOnly`, at any depth.

Only a type that requires such a property, or holds one that does, gets a second form.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ahpgen import ir
from ahpgen.draft import Definition, Link, Object, Property, Shape, map_parts, parts_of
from ahpgen.graphs import closure
from ahpgen.passes.links import links_in


class _Direction(NamedTuple):
    waives: str
    suffix: str
    """What the name of a type's second form ends in."""

    def is_waived(self, field: Property) -> bool:
        flag = field.usage.read_only if self is _REQUEST else field.usage.write_only
        return flag and not field.optional

    def slots(self, operation: ir.Operation) -> set[str]:
        """The properties of an operation's shape that are bodies which travel this way."""
        messages: Sequence[ir.RequestBody | ir.Response] = operation.responses
        if self is _REQUEST:
            messages = [operation.body] if operation.body else []
        contents = (content for each in messages for content in each.contents)
        types = (type_ for each in contents for type_ in (each.type, each.item_type) if type_)
        return {name for type_ in types for name in ir.names_in(type_)}


_REQUEST = _Direction("readOnly", "Input")
_RESPONSE = _Direction("writeOnly", "Output")


def split_by_direction(definitions: list[Definition]) -> list[Definition]:
    if not any(each.waives or each.operation for each in definitions):
        return definitions
    one_way = {each.key: found for each in definitions if (found := [*_one_way(each.shape)])}
    forms: list[Definition] = []
    for direction in (_REQUEST, _RESPONSE):
        holders = [key for key, found in one_way.items() if any(map(direction.is_waived, found))]
        if holders:
            splitter = _Splitter(definitions, holders, direction)
            definitions = [splitter.in_place(each) for each in definitions]
            forms += splitter.second_forms()
    return [*definitions, *forms]


def _one_way(shape: Shape) -> Iterator[Property]:
    for part in parts_of(shape):
        if isinstance(part, Object):
            yield from (it for it in part.properties if it.usage.read_only or it.usage.write_only)


class _Splitter:
    def __init__(
        self, definitions: Sequence[Definition], holders: Iterable[str], direction: _Direction
    ) -> None:
        self._direction = direction
        self._by_key = {each.key: each for each in definitions}
        users: dict[str, list[str]] = defaultdict(list)
        for each in definitions:
            for key in links_in(each.shape):
                users[key].append(each.key)
        self._differing = closure(holders, users.__getitem__)
        self._wanted: list[str] = []
        self._form_keys: dict[str, str] = {}

    def in_place(self, definition: Definition) -> Definition:
        """A body and an operation only travel one way, so they need no second form."""
        shape = definition.shape
        if definition.key not in self._differing:
            return definition
        if definition.waives == self._direction.waives:
            return replace(definition, shape=self._form(shape))
        if not definition.operation or not isinstance(shape, Object):
            return definition
        slots = self._direction.slots(definition.operation)
        properties = (
            replace(each, shape=self._form(each.shape)) if each.name in slots else each
            for each in shape.properties
        )
        return replace(definition, shape=replace(shape, properties=tuple(properties)))

    def second_forms(self) -> Iterator[Definition]:
        for key in self._wanted:  # It grows as forms are made.
            original = self._by_key[key]
            yield replace(
                original,
                key=self._form_keys[key],
                name=original.name + self._direction.suffix,
                shape=self._form(original.shape),
                synthetic=True,
                variant_of=key,
                is_form=True,
            )

    def _form(self, shape: Shape) -> Shape:
        if isinstance(shape, Link):
            return self._link(shape)
        shape = map_parts(shape, self._form)
        if not isinstance(shape, Object):
            return shape
        properties = (
            replace(each, optional=True) if self._direction.is_waived(each) else each
            for each in shape.properties
        )
        return replace(shape, properties=tuple(properties))

    def _link(self, link: Link) -> Link:
        key = link.key
        if key not in self._differing or self._by_key[key].waives == self._direction.waives:
            return link
        if key not in self._form_keys:
            self._form_keys[key] = f"{key} {self._direction.suffix}"
            self._wanted.append(key)
        return replace(link, key=self._form_keys[key])
