"""What an operation asks its callers to prove, and how the schemes for that work."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import TypeAlias

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.findings import Site
from ahpgen.comparison.flows import Flow, Pair
from ahpgen.comparison.graph import Graph
from ahpgen.comparison.rules import Rule
from ahpgen.ir import Location, Peer, SecurityKind, SecurityScheme
from ahpgen.wording import some_of

_Choice: TypeAlias = Sequence[ir.Credential]
"""Credentials that are enough together."""


class Security:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._olds = _schemes(graph.old.protocol)
        self._news = _schemes(graph.new.protocol)
        self._successors = {name: name for name in self._olds if name in self._news}
        self._users: dict[str, list[Pair]] = defaultdict(list)
        unpaired = {
            _on_the_wire(it): name for name, it in self._news.items() if name not in self._olds
        }
        for name, scheme in self._olds.items():
            if name not in self._news and _on_the_wire(scheme) in unpaired:
                self._successors[name] = unpaired.pop(_on_the_wire(scheme))

    def requirements_changed(self, request: Pair, old: ir.Operation, new: ir.Operation) -> None:
        olds, news = old.security or ((),), new.security or ((),)
        for name in {each.scheme.name for choice in olds for each in choice}:
            self._users[name].append(request)
        site = request.site.at("security")
        refused = [it for it in olds if not any(self._meets(it, each) for each in news)]
        added = [it for it in news if not any(self._meets(it, each, is_old=False) for each in olds)]
        if refused:
            message = (
                f"{request.site} now needs {_spell(news)}, and used to take {_spell(refused)}."
            )
            self._graph.report(request, rules.SECURITY_TIGHTENED, site, message)
        elif added:
            message = f"{request.site} can now be called with {_spell(added)}."
            self._graph.report(request, rules.SECURITY_LOOSENED, site, message)
        elif len(olds) != len(news):
            # A choice that came or went asks for more than another one does.
            message = f"{request.site} now takes {_spell(news)}, and used to take {_spell(olds)}."
            self._graph.report(request, rules.SECURITY_LOOSENED, site, message)

    def _meets(self, held: _Choice, needed: _Choice, *, is_old: bool = True) -> bool:
        """`held` is of the old side if `is_old`, and `needed` of the other."""

        def serves(one: ir.Credential, wanted: ir.Credential) -> bool:
            old, new = (one.scheme, wanted.scheme) if is_old else (wanted.scheme, one.scheme)
            is_same_scheme = self._successors.get(old.name, old.name) == new.name
            if old.kind in (SecurityKind.API_KEY, SecurityKind.HTTP):
                is_same_scheme = is_same_scheme or _on_the_wire(old) == _on_the_wire(new)
            return is_same_scheme and set(wanted.scopes) <= set(one.scopes)

        return all(any(serves(one, wanted) for one in held) for wanted in needed)

    def schemes_changed(self) -> None:
        for before, after in self._successors.items():
            old, new = self._olds[before], self._news[after]
            site = Site(new.name, new.span)
            holders = self._users[before] or [self._graph.entry(site, Flow(Peer.CLIENT))]
            for rule, words in _scheme_changes(old, new):
                self._graph.report(holders, rule, site, f"The security scheme {site} {words}.")


def _schemes(protocol: ir.Protocol) -> dict[str, SecurityScheme]:
    """An operation may also ask for one that the document does not declare."""
    choices = (choice for each in protocol.operations for choice in each.security)
    used = {each.scheme.name: each.scheme for choice in choices for each in choice}
    return used | {each.name: each for api in protocol.apis for each in api.security_schemes}


def _on_the_wire(scheme: SecurityScheme) -> Hashable:
    name = scheme.parameter or ""
    is_header = scheme.location is Location.HEADER
    return scheme.kind, scheme.location, name.lower() if is_header else name, scheme.http_scheme


def _scheme_changes(old: SecurityScheme, new: SecurityScheme) -> Iterator[tuple[Rule, str]]:
    if old.name != new.name:
        yield rules.SECURITY_SCHEME_RENAMED, f"used to be called {code(old.name)}"
    if old.kind is SecurityKind.UNKNOWN and new.kind is not SecurityKind.UNKNOWN:
        yield rules.SECURITY_SCHEME_EXTENDED, f"is now declared, as {_describe(new)}"
        return
    if _on_the_wire(old) != _on_the_wire(new):
        yield rules.SECURITY_SCHEME_CHANGED, f"changed from {_describe(old)} to {_describe(new)}"
        return
    yield from _url_changes("discovery URL", old.discovery_url, new.discovery_url)
    olds = {each.kind: each for each in old.flows}
    news = {each.kind: each for each in new.flows}
    for kind in olds | news:
        if kind not in news:
            yield rules.SECURITY_SCHEME_CHANGED, f"no longer has the flow {code(kind)}"
        elif kind not in olds:
            yield rules.SECURITY_SCHEME_EXTENDED, f"has the new flow {code(kind)}"
        else:
            yield from _flow_changes(olds[kind], news[kind])


def _flow_changes(old: ir.OAuthFlow, new: ir.OAuthFlow) -> Iterator[tuple[Rule, str]]:
    yield from _url_changes("authorization URL", old.authorization_url, new.authorization_url)
    yield from _url_changes("token URL", old.token_url, new.token_url)
    yield from _url_changes("refresh URL", old.refresh_url, new.refresh_url)
    if lost := [code(each) for each in old.scopes if each not in new.scopes]:
        yield rules.SECURITY_SCHEME_CHANGED, f"no longer grants {some_of(lost)}"
    if gained := [code(each) for each in new.scopes if each not in old.scopes]:
        yield rules.SECURITY_SCHEME_EXTENDED, f"now also grants {some_of(gained)}"


def _url_changes(label: str, old: str | None, new: str | None) -> Iterator[tuple[Rule, str]]:
    if old and old != new:
        instead = f", but {code(new)}" if new else ""
        yield rules.SECURITY_SCHEME_CHANGED, f"no longer has the {label} {code(old)}{instead}"
    elif new and not old:
        yield rules.SECURITY_SCHEME_EXTENDED, f"has the new {label} {code(new)}"


def _describe(scheme: SecurityScheme) -> str:
    if scheme.kind is SecurityKind.API_KEY:
        return f"a key in the {scheme.location or 'unknown place'} {code(scheme.parameter or '')}"
    return code(f"{scheme.kind} {scheme.http_scheme or ''}".strip())


def _spell(choices: Sequence[_Choice]) -> str:
    def credential(each: ir.Credential) -> str:
        scopes = f" ({', '.join(each.scopes)})" if each.scopes else ""
        return code(each.scheme.name + scopes)

    return " or ".join(" and ".join(map(credential, each)) or "no credentials" for each in choices)
