"""Where an operation is found: its method, its servers and its path."""

from collections.abc import Sequence

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.findings import Site
from ahpgen.comparison.flows import Pair
from ahpgen.comparison.graph import Graph
from ahpgen.comparison.match.urls import (
    BaseUrl,
    are_reordered,
    base_urls,
    placeholders,
    without_names,
)
from ahpgen.ir import Trigger
from ahpgen.wording import some_of


def address_changed(graph: Graph, request: Pair, old: ir.Operation, new: ir.Operation) -> None:
    site = request.site
    has_servers = old.trigger is new.trigger is Trigger.PATH
    is_same_path = without_names(old.path) == without_names(new.path)
    if has_servers and not is_same_path:
        # A prefix may move between the path and the server's URL.
        paths = [
            {url.joined(each.path).path for url in base_urls(each.servers)} for each in (old, new)
        ]
        is_same_path = not paths[0].isdisjoint(paths[1])
    if not is_same_path or (old.method, old.trigger) != (new.method, new.trigger):
        graph.report(request, rules.OPERATION_MOVED, site, f"{site} was {code(old.title)}.")
    else:
        _placeholders_changed(graph, request, old, new)
    if has_servers:
        paths_below = (old.path, new.path) if is_same_path else ("", "")
        _servers_changed(graph, request, old, new, *paths_below)
        _url_schemes_changed(graph, request, old, new)


def _placeholders_changed(
    graph: Graph, request: Pair, old: ir.Operation, new: ir.Operation
) -> None:
    site = request.site
    before, after = placeholders(old.path), placeholders(new.path)
    if are_reordered(old.path, new.path):
        message = f"{site} had its placeholders in another order, as {code(old.path)}."
        graph.report(request, rules.ORDER_CHANGED, site, message)
        return
    for was, now in zip(before, after, strict=False):
        if was != now:
            message = f"In {site}, the placeholder {code(was)} is now called {code(now)}."
            graph.report(request, rules.PARAMETER_RENAMED, site, message)


def _servers_changed(
    graph: Graph, request: Pair, old: ir.Operation, new: ir.Operation, old_path: str, new_path: str
) -> None:
    """All operations that share their servers share this finding."""
    olds, news = base_urls(old.servers), base_urls(new.servers)
    if olds == news and old_path == new_path:
        return

    def is_kept(before: BaseUrl, after: BaseUrl) -> bool:
        return before.joined(old_path).is_kept_by(after.joined(new_path))

    whole = {each.joined(old_path) for each in olds}
    added = [each for each in news if each.joined(new_path) not in whole]
    whole = {each.joined(new_path) for each in news}
    removed = [each for each in olds if each.joined(old_path) not in whole]
    removed = [each for each in removed if not any(is_kept(each, url) for url in news)]
    site = Site("servers", (new.servers or old.servers or [new])[0].span, old=not new.servers)
    if removed:
        instead = f", but at {_spell(added)}" if added else ""
        message = f"The API is no longer served at {_spell(removed)}{instead}."
        graph.report(request, rules.SERVER_REMOVED, site, message)
    elif added:
        message = f"The API is now served at {_spell(added)}."
        graph.report(request, rules.SERVER_ADDED, site, message)
    elif not is_kept(olds[0], news[0]):
        message = f"The default server changed from {_spell(olds[:1])} to {_spell(news[:1])}."
        graph.report(request, rules.DEFAULT_CHANGED, site, message)


def _url_schemes_changed(graph: Graph, request: Pair, old: ir.Operation, new: ir.Operation) -> None:
    """With a host, the servers' URLs hold the schemes. With no schemes, any may be in use."""
    if not (old.url_schemes and new.url_schemes) or base_urls(old.servers)[0].host:
        return
    site = Site("schemes", new.span)
    if removed := [code(each) for each in old.url_schemes if each not in new.url_schemes]:
        message = f"The API is no longer served over {some_of(removed)}."
        graph.report(request, rules.SERVER_REMOVED, site, message)
    elif added := [code(each) for each in new.url_schemes if each not in old.url_schemes]:
        message = f"The API is now served over {some_of(added)}."
        graph.report(request, rules.SERVER_ADDED, site, message)


def _spell(urls: Sequence[BaseUrl]) -> str:
    return some_of([code(str(each)) for each in urls])
