"""Pair old operations with new ones, and then their parameters, responses and media types."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from ahpgen import ir
from ahpgen.comparison.match.pairing import Pairing
from ahpgen.comparison.match.urls import are_reordered, base_urls, placeholders, without_names
from ahpgen.ir import Location, Trigger

_T = TypeVar("_T")
DEFAULT_STATUS = "default"


def pair_operations(
    olds: Sequence[ir.Operation], news: Sequence[ir.Operation]
) -> Pairing[ir.Operation]:
    """By method and whole path, then by the path below the server's, and then by name."""
    identities: list[Callable[[ir.Operation], Hashable]] = [
        lambda each: (each.file, each.title, _whole_paths(each)),
        lambda each: (each.title, _whole_paths(each)),
        lambda each: (without_names(each.title), _whole_paths(each)),
        lambda each: (each.method, each.trigger, each.callback, _whole_paths(each)),
        lambda each: each.title,
        lambda each: without_names(each.title),
        lambda each: (each.sender, each.name),
    ]
    result: Pairing[ir.Operation] = Pairing([], list(olds), list(news))
    for identity in identities:
        waiting: dict[Hashable, deque[ir.Operation]] = defaultdict(deque)
        for each in result.lost:
            waiting[identity(each)].append(each)
        unpaired = []
        for each in result.found:
            if candidates := waiting.get(identity(each)):
                result.pairs.append((candidates.popleft(), each))
            else:
                unpaired.append(each)
        result.found = unpaired
        result.lost = [each for candidates in waiting.values() for each in candidates]
    return result


def _whole_paths(operation: ir.Operation) -> Hashable:
    if operation.trigger is not Trigger.PATH:
        return operation.path
    return frozenset(each.joined(operation.path).path for each in base_urls(operation.servers))


# Parameters


def by_wire_name(
    group: ir.Parameters | None, positions: Sequence[str] = ()
) -> dict[str, ir.Parameter]:
    """A header's name has no case, and a path's parameter has only its place among `positions`."""
    found = {}
    for each in group.each if group else ():
        key = each.name
        if each.location is Location.HEADER:
            key = key.lower()
        elif each.location is Location.PATH and key in positions:
            key = f"{{{positions.index(key)}}}"
        elif each.location is Location.QUERYSTRING:
            key = ""
        if not each.ignored:
            found[key] = each
    return found


def parameter_groups(
    old: ir.Operation, new: ir.Operation
) -> Iterator[tuple[Location, ir.Parameters | None, ir.Parameters | None]]:
    olds = {each.location: each for each in old.parameters}
    news = {each.location: each for each in new.parameters}
    return ((where, olds.get(where), news.get(where)) for where in olds | news)


def path_positions(old: ir.Operation, new: ir.Operation) -> tuple[list[str], list[str]]:
    """The placeholders of each path, or none if that leaves their names to pair them."""
    before, after = placeholders(old.path), placeholders(new.path)
    if len(before) != len(after) or are_reordered(old.path, new.path):
        return [], []
    return before, after


# Responses and media types


def pair_responses(
    olds: Sequence[ir.Response], news: Sequence[ir.Response]
) -> Pairing[ir.Response]:
    """Each status that a side lists, with what the other side says of it, perhaps by a range."""
    return _pair_covering(olds, news, _response_for)


def _response_for(listed: ir.Response, others: Sequence[ir.Response]) -> ir.Response | None:
    by_status = {each.status.upper(): each for each in others}
    status = listed.status.upper()
    if found := by_status.get(status) or by_status.get(f"{status[:1]}XX"):
        return found
    # Beside a status of success, `default` describes failures. A status with no body is mostly
    # there to say when it occurs.
    has_success = any(each.startswith("2") for each in by_status)
    if status.startswith(("1", "2", "3")) and (has_success or not status.startswith("2")):
        return None
    return by_status.get(DEFAULT_STATUS.upper()) if listed.contents else None


class MediaType(NamedTuple):
    type: str
    subtype: str
    parameters: frozenset[str]

    @classmethod
    def parse(cls, text: str) -> "MediaType":
        essence, *written = text.split(";")
        type_, _, subtype = essence.strip().lower().partition("/")
        parameters = set()
        for each in written:
            name, _, value = (part.strip().strip('"') for part in each.partition("="))
            name = name.lower()
            if name == "charset":
                value = value.lower().replace("utf8", "utf-8")
            # UTF-8 is what a reader assumes where no charset is named.
            if name and (name, value) != ("charset", "utf-8"):
                parameters.add(f"{name}={value}")
        return cls(type_, subtype, frozenset(parameters))

    def covers(self, other: "MediaType") -> bool:
        is_suffix = self.subtype.startswith("*+") and other.subtype.endswith(self.subtype[1:])
        return (
            self.type in ("*", other.type)
            and (self.subtype in ("*", other.subtype) or is_suffix)
            and self.parameters <= other.parameters
        )

    @property
    def specificity(self) -> tuple[bool, bool, bool, int]:
        return self.type != "*", self.subtype != "*", "*" not in self.subtype, len(self.parameters)


def pair_contents(olds: Sequence[ir.Content], news: Sequence[ir.Content]) -> Pairing[ir.Content]:
    """Each media type that a side lists, with the narrowest of the other side that covers it."""
    return _pair_covering(olds, news, _content_for)


def _content_for(listed: ir.Content, others: Sequence[ir.Content]) -> ir.Content | None:
    wanted = MediaType.parse(listed.media_type)
    covering = (each for each in others if MediaType.parse(each.media_type).covers(wanted))

    def closeness(each: ir.Content) -> tuple[object, ...]:
        return MediaType.parse(each.media_type).specificity, each.media_type == listed.media_type

    return max(covering, key=closeness, default=None)


def _pair_covering(
    olds: Sequence[_T], news: Sequence[_T], find: Callable[[_T, Sequence[_T]], _T | None]
) -> Pairing[_T]:
    """A range may be in a pair with a part of it, and yet be lost or found as a whole."""
    forward = [(each, find(each, news)) for each in olds]
    backward = [(find(each, olds), each) for each in news]
    pairs = {(id(old), id(new)): (old, new) for old, new in forward + backward if old and new}
    lost = [old for old, new in forward if new is None]
    return Pairing(list(pairs.values()), lost, [new for old, new in backward if old is None])


def paired_types(old: ir.Operation, new: ir.Operation) -> Iterator[tuple[ir.Type, ir.Type]]:
    """The types that stand in one place in both operations."""
    groups = [(before, after) for _, before, after in parameter_groups(old, new)]
    bodies = [(old.body.contents, new.body.contents)] if old.body and new.body else []
    for one, two in pair_responses(old.responses, new.responses).pairs:
        if one.status == two.status:
            groups.append((one.headers, two.headers))
            bodies.append((one.contents, two.contents))
    yield from ((before.type, after.type) for before, after in groups if before and after)
    for olds, news in bodies:
        for first, second in pair_contents(olds, news).pairs:
            yield first.type, second.type
            if first.item_type and second.item_type:
                yield first.item_type, second.item_type
