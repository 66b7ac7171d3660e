"""The tags that lead to each member of a union, where its own fields do not say.

A discriminator's mapping, a condition on a constant and a catch-all's `not` exist only as routes.
"""

from collections import defaultdict

from ahpgen import ir
from ahpgen.comparison.side import Side
from ahpgen.ir import Literal, Type

Tag = tuple[str, Literal]


class Routes:
    def __init__(self, side: Side, union: Type) -> None:
        self._side = side
        self.cases: set[Tag] = set()
        self._tags: dict[Type, dict[str, dict[Literal, None]]] = defaultdict(dict)
        self._catch_alls: dict[Type, set[str]] = defaultdict(set)
        pending = [side.switch(union)]
        for switch in filter(None, pending):
            for member in ir.members_of(switch.otherwise) if switch.cases else ():
                for atom in side.atoms(member):
                    self._catch_alls[atom].add(switch.key)
            for literal, then in switch.cases:
                self.cases.add((switch.key, tag := Literal(literal.value)))
                for atom in (atom for each in ir.members_of(then) for atom in side.atoms(each)):
                    self._tags[atom].setdefault(switch.key, {})[tag] = None
            branches = (*(then for _, then in switch.cases), switch.absent, switch.otherwise)
            pending += (each for each in branches if isinstance(each, ir.Switch))

    def stated(self, member: Type) -> dict[str, list[Literal]]:
        """The tags that choose a member, for each key whose field does not list just those."""
        return {
            key: list(tags)
            for key, tags in self._tags[member].items()
            if key not in self._catch_alls[member]
            and tags.keys() != set(self._side.tags(member, key))
        }

    def choosing(self, member: Type, key: str) -> list[Tag]:
        stated = self.stated(member).get(key) or self._side.tags(member, key)
        return [(key, tag) for tag in stated]

    def left_to_others(self, member: Type) -> set[Tag]:
        """For a member that takes any other tag, those that it does not."""
        keys = self._catch_alls[member]
        taken = self._tags[member]
        cases = self.cases if keys else ()
        return {(key, tag) for key, tag in cases if key in keys and tag not in taken.get(key, ())}

    def takes(self, member: Type, key: str, tag: Literal) -> bool:
        """Whether an object with a tag that another member lists may be tried as this one."""
        if (key, tag) in self.cases:
            return tag in self._tags[member].get(key, ())
        field = self._side.field(self._side.struct(member), key)
        kinds = self._side.protocol.kinds(field.type) if field else set(ir.Kind)
        return not self.cases and ir.kind_of(tag.value) in kinds
