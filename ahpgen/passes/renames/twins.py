"""Whether two declarations are the same but for their names and descriptions."""

from collections.abc import Mapping
from dataclasses import replace

from ahpgen import ir
from ahpgen.passes.names import Origin
from ahpgen.passes.renames.apply import blanked


class Twins:
    def __init__(self, protocol: ir.Protocol, origins: Mapping[str, Origin]) -> None:
        self._protocol = protocol
        self._origins = origins
        self._outlines: dict[str, tuple[ir.Declaration, list[str]]] = {}

    def are(self, first: str, second: str) -> bool:
        pending = [(first, second)]
        assumed = set(pending)
        for names in pending:
            if not self._may_be_one(*names):
                return False
            (one, one_uses), (other, other_uses) = map(self._outline, names)
            if one != other:
                return False
            for pair in zip(one_uses, other_uses, strict=True):
                if pair[0] != pair[1] and pair not in assumed:
                    assumed.add(pair)
                    pending.append(pair)
        return True

    def _may_be_one(self, first: str, second: str) -> bool:
        """Two types that the source names stay two, unless one is a private copy of the other."""
        one, other = self._origins[first].definition, self._origins[second].definition
        if one is None or other is None or one.synthetic or other.synthetic:
            return True
        return one.full_name == other.full_name and not (one.exported and other.exported)

    def _outline(self, name: str) -> tuple[ir.Declaration, list[str]]:
        if name not in self._outlines:
            self._outlines[name] = blanked(self._bare(self._protocol.types[name]))
        return self._outlines[name]

    def _bare(self, found: ir.Declaration) -> ir.Declaration:
        found = replace(
            found,
            name="",
            file="",
            module="",
            usage=ir.ANY_USAGE,
            doc=ir.NO_DOC,
            source_names=(),
            synthetic=True,
        )
        if isinstance(found, ir.Struct):
            fields = (
                replace(
                    each,
                    type=self._plain(each.type),
                    doc=ir.NO_DOC,
                    usage=ir.ANY_USAGE,
                    declared_in="",
                )
                for each in found.fields
            )
            return replace(found, fields=tuple(fields))
        if isinstance(found, ir.Enum):
            return replace(found, members=tuple(replace(it, doc=ir.NO_DOC) for it in found.members))
        return found

    def _plain(self, type_: ir.Type) -> ir.Type:
        """Without the aliases that add nothing, which a mapped type drops."""
        if isinstance(type_, ir.ArrayOf):
            return replace(type_, item=self._plain(type_.item))
        if isinstance(type_, ir.Nullable):
            return replace(type_, inner=self._plain(type_.inner))
        alias = self._protocol.types[type_.name] if isinstance(type_, ir.Ref) else None
        if not isinstance(alias, ir.Alias) or alias.constraints:
            return type_
        return self._plain(alias.type) if isinstance(alias.type, ir.Ref) else alias.type
