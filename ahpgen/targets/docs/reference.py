"""What every page draws on: the outline, and who uses or raises what."""

from ahpgen import ir
from ahpgen.targets.docs.examples import Examples
from ahpgen.targets.docs.outline import Call, Entry, Outline


class Reference(Outline):
    def __init__(self, protocol: ir.Protocol) -> None:
        super().__init__(protocol)
        self.examples = Examples(protocol)
        self.codes = {each.name: each for each in protocol.error_codes}
        self.users: dict[str, dict[Entry, None]] = {}
        """For each type, the other entries that mention it, in order."""
        self.raisers: dict[ir.ErrorCode, dict[Entry, None]] = {}
        for entry in self.entries:
            types = [t for name in entry.shows for t in ir.types_in(protocol.types[name])]
            if isinstance(entry.subject, Call):
                method = entry.subject.method
                types += filter(None, (method.params, method.result))
                for error in filter(None, (self.codes.get(x.error or "") for x in method.throws)):
                    self.raisers.setdefault(error, {})[entry] = None
            elif isinstance(entry.subject, ir.Operation):
                types += entry.subject.types
            for name in (name for type_ in types for name in ir.names_in(type_)):
                if name not in entry.shows:
                    self.users.setdefault(name, {})[entry] = None
