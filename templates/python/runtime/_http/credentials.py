"""The user's secrets, and where each security scheme puts one."""

import base64
import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import httpx2

from .._secrets import MASK
from .description import ApiKey, HttpAuth, Service
from .styles import Pairs, cookie_value, header_value, percent_encode

Secret: TypeAlias = str | tuple[str, str] | Callable[[], str]
"""A token or key, a user name with a password, or a function that gives today's token."""

_SHORTEST_DISTINCT_SECRET = 8
"""A shorter one is masked only as a whole word, since other words may hold it."""


@dataclass(repr=False)
class Credentials:
    """What one request carries."""

    headers: dict[str, str] = field(default_factory=dict)
    query: Pairs = field(default_factory=list)
    cookies: Pairs = field(default_factory=list)
    digest: httpx2.DigestAuth | None = None
    secrets: set[str] = field(default_factory=set)

    def redact(self, text: str) -> str:
        """A server may quote what it was sent."""
        spellings = {
            spelling
            for each in self.secrets
            for spelling in (
                each,
                percent_encode(each),
                repr(each)[1:-1],
                json.dumps(each)[1:-1],
            )
        }
        for spelling in sorted(filter(None, spellings), key=len, reverse=True):
            pattern = re.escape(spelling)
            if len(spelling) < _SHORTEST_DISTINCT_SECRET:
                pattern = rf"(?<![^\W_]){pattern}(?![^\W_])"
            text = re.sub(pattern, MASK, text)
        return text

    def add(self, name: str, scheme: ApiKey | HttpAuth, secret: Secret) -> None:
        subject = f"the value of auth[{name!r}]"
        value = secret() if callable(secret) else secret
        if isinstance(scheme, HttpAuth) and scheme.scheme in ("basic", "digest"):
            self._add_password(subject, scheme, value)
            return
        if not isinstance(value, str):
            raise TypeError(f"{subject} must be a str, not a {type(value).__name__}")
        if not value:
            raise ValueError(f"{subject} is empty")
        self.secrets.add(header_value(subject, value))
        if isinstance(scheme, HttpAuth):
            self.headers["Authorization"] = f"{scheme.scheme.capitalize()} {value}"
        elif scheme.location == "header":
            self.headers[scheme.name] = value
            # Such a key often comes behind a word, as in `Token abc`.
            self.secrets.add(value.rpartition(" ")[2])
        elif scheme.location == "query":
            self.query.append((percent_encode(scheme.name), percent_encode(value)))
        else:
            self.cookies.append((scheme.name, cookie_value(subject, value)))

    def _add_password(self, subject: str, scheme: HttpAuth, value: object) -> None:
        if isinstance(value, str):
            value = value.partition(":")[::2]
        match value:
            case (str(user), str(password)) if ":" not in user:
                token = base64.b64encode(f"{user}:{password}".encode()).decode()
            case _:
                raise TypeError(
                    f"{subject} must be a user name without `:` and a password"
                )
        # Some APIs take a key as the user name, with no password.
        self.secrets |= {password or user, token}
        if scheme.scheme == "digest":
            self.digest = httpx2.DigestAuth(user, password)
        else:
            self.headers["Authorization"] = f"Basic {token}"


class Keyring:
    """A client's secrets, by the name of their scheme."""

    def __init__(self, service: Service, secrets: Mapping[str, Secret]) -> None:
        if not isinstance(secrets, Mapping):
            raise TypeError(
                f"`auth` maps a scheme's name to its value; {_known(service)}"
            )
        if not secrets.keys() <= service.schemes.keys():
            # The key is left out, in case it is the secret itself.
            raise ValueError(f"`auth` has a key that is no scheme; {_known(service)}")
        self._schemes = service.schemes
        self._secrets = dict(secrets)
        for name, secret in secrets.items():
            if not callable(secret):
                # So that a bad value fails here, and not in some later call.
                Credentials().add(name, self._schemes[name], secret)

    def choose(self, choices: Sequence[Collection[str]]) -> Credentials:
        """The first choice that it has every secret of. With none, the server decides."""
        held = (each for each in choices if each and set(each) <= self._secrets.keys())
        credentials = Credentials()
        for name in next(held, ()):
            credentials.add(name, self._schemes[name], self._secrets[name])
        return credentials


def _known(service: Service) -> str:
    return f"this API's schemes are: {', '.join(service.schemes) or 'none'}"
