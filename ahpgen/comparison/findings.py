"""What a comparison reports."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ahpgen.backend.markdown import code
from ahpgen.comparison.rules import Rule
from ahpgen.diagnostics import Span
from ahpgen.ir import Peer


@dataclass(frozen=True, slots=True)
class Site:
    """A declaration or method, and the keys that lead into what it declares inline."""

    type: str
    span: Span
    path: tuple[str, ...] = ()
    old: bool = False
    """The span is in the old source, since the new one has no place for it."""
    variant: str = ""
    """The tag of the inline member of a union that it lies in."""
    in_operation: bool = False
    """`type` is an operation's title, and the path starts with a part such as `body` or `404`."""

    def at(self, key: str, span: Span | None = None) -> "Site":
        return replace(self, path=(*self.path, key), span=span or self.span)

    @property
    def field(self) -> str:
        return "".join(key if key[:1] == "[" else f".{key}" for key in self.path).removeprefix(".")

    @property
    def name(self) -> str:
        if not self.field or self.field.startswith("["):
            return self.type + self.field
        return f"{self.type}.{self.field}"

    def __str__(self) -> str:
        shown = code(self.name)
        if self.in_operation and self.path:
            shown = f"{code(self.field)} of {code(self.type)}"
        return f"{shown} (with {code(self.variant)})" if self.variant else shown


class Endpoint(NamedTuple):
    """An HTTP operation or a JSON-RPC method."""

    title: str
    """Such as `GET /pets/{id}`, or a method's name."""
    name: str
    """An operation's `operationId`, or again a method's name."""


@dataclass(frozen=True, slots=True)
class Finding:
    rule: Rule
    """Its `impact` is the finding's class, after the config has had its say."""
    site: Site
    message: str
    """One sentence. Whatever it quotes from a source is in a Markdown code span."""
    breaks: frozenset[Peer] = frozenset()
    """The peers whose old versions cannot work with a new one."""
    reaches: tuple[Endpoint, ...] = ()
    """The operations and methods that carry what changed."""
    item: str = ""
    """The words of the message, such as ``member `A` ``, that name one of a site's many parts."""
    accepted: str | None = None
    """The config's reason for letting it pass."""

    @property
    def victims(self) -> str:
        return " and ".join(f"old {peer}s" for peer in Peer if peer in self.breaks)


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    """By class, and then in source order."""

    def order(finding: Finding) -> tuple[int, bool, str, int, int, str]:
        span = finding.site.span
        place = (finding.site.old, span.source.path, span.line, span.column)
        return (finding.rule.impact.rank, *place, finding.message)

    return sorted(findings, key=order)
