"""What becomes of a problem: an error, or under `skip_unsupported` a note of what is left out."""

import re
from collections.abc import Container, Iterable, Iterator

from ahpgen.diagnostics import Diagnostic, Report, Source, Span
from ahpgen.draft import Draft
from ahpgen.frontends.typescript.drafting import Entry
from ahpgen.frontends.typescript.limits import Problem
from ahpgen.frontends.typescript.parse import SYNTAX_HINT
from ahpgen.frontends.typescript.symbols import Symbol
from ahpgen.ir import Omission

_DECLARATION_FILE = re.compile(r"\.d\.[cm]?ts$")


class Faults:
    def __init__(self, draft: Draft, report: Report, skips: bool, own: Container[Source]) -> None:
        """`own` holds the texts of the config's overrides, whose mistakes are never skipped."""
        self._draft = draft
        self._report = report
        self._skips = skips
        self._own = own
        self._reported: set[tuple[str, Span | None]] = set()

    def errors(self, errors: Iterable[Diagnostic]) -> None:
        for error in errors:
            if (error.message, error.span) not in self._reported:
                self._reported.add((error.message, error.span))
                self._report.extend([error])

    def may_skip(self, error: Diagnostic) -> bool:
        """A syntax error is a slip to correct, unless a compiler wrote the file and ours failed."""
        if not self._skips or error.span is None or error.span.source in self._own:
            return False
        return error.hint != SYNTAX_HINT or bool(_DECLARATION_FILE.search(error.span.source.path))

    def of_name(self, name: str, error: Diagnostic, field: str | None = None) -> None:
        """Something that has no definition."""
        if error.span and self.may_skip(error):
            subject = f"`{name.rpartition('.')[2]}` "
            reason = re.sub(f"^{re.escape(subject)}", "it ", error.message)
            omission = Omission(name=name, field=field, reason=reason, span=error.span)
            self._draft.left_out.append(omission)
        else:
            self.errors([error])

    def of_entry(self, entry: Entry) -> None:
        found = [diagnose(problem, entry.owner) for problem in entry.problems]
        for error in (*stray_errors(entry), *found):
            if self.may_skip(error):
                self._draft.unsupported.setdefault(entry.key, error)
            else:
                self.errors([error])
        name = entry.name if entry.generation else ".".join(entry.owner.path)
        for field, problem in entry.dropped.items():
            self.of_name(name, diagnose(problem, entry.owner), field)


def diagnose(problem: Problem, owner: Symbol | None) -> Diagnostic:
    names = dict.fromkeys(filter(None, [owner and ".".join(owner.path), problem.subject]))
    listed = " or ".join(f"`{name}`" for name in names)
    other = f"give `{problem.subject}` a type in `overrides:`, " if problem.subject else ""
    hint = f"Change the source, {other}or add {listed} to `exclude:` in ahpgen.yaml."
    if problem.message.startswith("syntax error"):
        hint = SYNTAX_HINT
    return Diagnostic(problem.message, problem.span, hint)


def stray_errors(entry: Entry) -> Iterator[Diagnostic]:
    for site in entry.owner.type_sites:
        yield from site.scope.unit.file.stray_errors
