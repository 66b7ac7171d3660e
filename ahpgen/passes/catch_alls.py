"""The members of a union that would take a malformed message of another member.

A catch-all requires only what that other member does, so whatever is wrong with the rest, it fits.
"""

from collections import defaultdict
from collections.abc import Sequence

from ahpgen import ir
from ahpgen.ir import Type


class CatchAlls:
    def __init__(self, protocol: ir.Protocol) -> None:
        self._protocol = protocol
        self._required: dict[Type, dict[str, Type]] = {}

    def required(self, member: Type) -> dict[str, Type]:
        if member not in self._required:
            struct = self._protocol.declaration(member)
            fields = struct.fields if isinstance(struct, ir.Struct) else ()
            self._required[member] = {each.name: each.type for each in fields if each.required}
        return self._required[member]

    def catches(self, general: Type, specific: Type, tag: str = "") -> bool:
        """Whether `specific` requires all that `general` does, and alike but for `tag`."""
        found = self._protocol.declaration(general)
        if found and found.constraints.residual:
            return False  # A `not` or an `if` says more closely what it takes.
        theirs = self.required(specific)
        return all(
            key in theirs and (key == tag or self._are_alike(type_, theirs[key]))
            for key, type_ in self.required(general).items()
        )

    def _are_alike(self, one: Type, other: Type) -> bool:
        kinds = self._protocol.kinds(one)
        if kinds <= {ir.Kind.OBJECT, ir.Kind.ARRAY}:
            return kinds == self._protocol.kinds(other)
        return self._protocol.resolve(one) == self._protocol.resolve(other)

    def telling_key(self, members: Sequence[Type]) -> tuple[str, list[Type]] | None:
        """A key that points to some members, and the catch-alls of those, which do not declare it.

        A member that requires nothing stands for any object, and is never ruled out.
        """
        holders: dict[str, list[Type]] = defaultdict(list)
        for member in members:
            for key in self.required(member):
                holders[key].append(member)
        ruled_out: dict[str, dict[Type, None]] = defaultdict(dict)
        for general in filter(self.required, members):
            for specific in min((holders[key] for key in self.required(general)), key=len):
                if specific != general and self.catches(general, specific):
                    for key in self._further_keys(specific, general):
                        ruled_out[key][general] = None
        if not ruled_out:
            return None
        key = min(ruled_out, key=lambda it: (-len(ruled_out[it]), len(holders[it])))
        return key, list(ruled_out[key])

    def has_base_and_subtype(self, members: Sequence[Type]) -> bool:
        """Then the source means the base as a fallback for what does not fit the subtype."""
        found = (self._protocol.declaration(each) for each in members)
        structs = [each for each in found if isinstance(each, ir.Struct)]
        bases = {
            it.declared_in for each in structs for it in each.fields if it.declared_in != each.name
        }
        return any(each.name in bases for each in structs)

    def _further_keys(self, specific: Type, general: Type) -> list[str]:
        return [
            key for key in self.required(specific) if not self._protocol.find_field(general, key)
        ]
