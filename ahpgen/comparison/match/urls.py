"""The URLs at which an operation is served."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from ahpgen import ir

_PLACEHOLDER = re.compile(r"\{([^${}][^{}]*)\}")
"""One that starts with `$` is an expression in a callback's URL, and is no name."""
_URL = re.compile(r"(?:(?:([^/:]+):)?//([^/]*))?(.*)", re.DOTALL)
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}
_MOST_CHOICES = 1000


class BaseUrl(NamedTuple):
    """A server with its variables filled in. A relative one has no scheme, or no host either."""

    scheme: str
    host: str
    path: str

    def __str__(self) -> str:
        scheme = f"{self.scheme}:" if self.scheme else ""
        return f"{scheme}//{self.host}{self.path}" if self.host else self.path or "/"

    def is_kept_by(self, new: "BaseUrl") -> bool:
        """What a relative URL left open, the new one may state."""
        is_same_origin = self.scheme in ("", new.scheme) and self.host in ("", new.host)
        return is_same_origin and self.path == new.path

    def joined(self, path: str) -> "BaseUrl":
        return self._replace(path=self.path + without_names(path))


def placeholders(path: str) -> list[str]:
    return _PLACEHOLDER.findall(path)


def are_reordered(old: str, new: str) -> bool:
    """Whether placeholders changed places.

    One name alone may pass to another, as from `/users/{id}/posts/{post}` to
    `/users/{user}/posts/{id}`, if the words in front of them still say which is which.
    """
    before, after = placeholders(old), placeholders(new)
    if before == after:
        return False
    moved = [name for name in before if name in after and before.index(name) != after.index(name)]
    if len(moved) != 1:
        return bool(moved)
    first, last = sorted([before.index(moved[0]), after.index(moved[0])])
    between = _PLACEHOLDER.split(old)[::2][first + 1 : last + 1]
    return not any(re.search(r"\w", each) for each in between)


def without_names(path: str) -> str:
    return _PLACEHOLDER.sub("{}", path)


def base_urls(servers: Sequence[ir.Server]) -> list[BaseUrl]:
    """The first is the one that a client uses by default."""
    found = (url for each in servers for url in _filled_in(each.url, each.variables))
    return list(dict.fromkeys(found)) or [BaseUrl("", "", "")]


@lru_cache(maxsize=256)
def _filled_in(template: str, variables: tuple[ir.ServerVariable, ...]) -> list[BaseUrl]:
    found = []
    for values in _choices(variables):
        url = template
        for variable, value in zip(variables, values, strict=True):
            url = url.replace(f"{{{variable.name}}}", value)
        parts = _URL.fullmatch(url)
        assert parts
        scheme = (parts[1] or "").lower()
        host = (parts[2] or "").lower().removesuffix(_DEFAULT_PORTS.get(scheme, ""))
        found.append(BaseUrl(scheme, host, parts[3].rstrip("/")))
    return found


def _choices(variables: Sequence[ir.ServerVariable]) -> Iterator[Sequence[str]]:
    """Each variable's values with the others at their defaults, and then some combinations."""
    defaults = [each.default for each in variables]
    yield defaults
    for index, each in enumerate(variables):
        yield from ([*defaults[:index], value, *defaults[index + 1 :]] for value in each.choices)
    values = (sorted({each.default, *each.choices}) for each in variables)
    yield from islice(product(*values), _MOST_CHOICES)
