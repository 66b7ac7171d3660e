"""What every page draws on: the outline, and who uses or raises what."""

from collections.abc import Iterator
from functools import cached_property

from ahpgen import ir
from ahpgen.targets.docs.examples import Examples
from ahpgen.targets.docs.outline import Call, Entry, Outline


class Reference:
    def __init__(self, protocol: ir.Protocol) -> None:
        self.protocol = protocol
        self.outline = Outline(protocol)
        self.entries = [
            entry
            for page in self.outline.pages
            for entries in page.sections.values()
            for entry in entries
        ]
        self.users: dict[str, dict[Entry, None]] = {}
        """For each type, the other entries that mention it, in order."""
        self.raisers: dict[ir.ErrorCode, dict[Entry, None]] = {}
        self._codes = {each.name: each for each in protocol.error_codes}
        for entry in self.entries:
            types = [t for name in entry.shows for t in ir.types_in(protocol.types[name])]
            if isinstance(entry.subject, Call):
                method = entry.subject.method
                types += filter(None, (method.params, method.result))
                for error, _ in self.errors(method):
                    if error:
                        self.raisers.setdefault(error, {})[entry] = None
            for name in (name for type_ in types for name in ir.names_in(type_)):
                if name not in entry.shows:
                    self.users.setdefault(name, {})[entry] = None

    @cached_property
    def examples(self) -> Examples:
        return Examples(self.protocol)

    def errors(self, method: ir.Method) -> Iterator[tuple[ir.ErrorCode | None, str]]:
        """Each way that the method fails: the code if known, and when."""
        return ((self._codes.get(each.error or ""), each.when) for each in method.throws)
