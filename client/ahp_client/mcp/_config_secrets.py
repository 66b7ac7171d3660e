"""Which values in a server's config are secrets. Ordinary settings must stay as they are."""

import base64
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from ahp_client._credentials import credential_spans, is_likely_key, option_values
from ahp_types._secrets import is_secret_name

_HIDDEN = "***"
# Shorter values would be found all over ordinary text.
_SHORTEST = 4
_SHORTEST_COOKIE = 6
_SHORTEST_LINE = 8
_SHORTEST_URL_PART = 8
_SWITCHES = ("true", "false", "none", "null")
_SCHEME = re.compile(r"([A-Za-z]+) +(\S+)")
_NAMED_ARGUMENT = re.compile(r"([\w.-]+)(?:=|:(?!//))\s*(.+)", re.DOTALL)
_URL = re.compile(r"[a-z+]+://([^\s?#]+)")
_ORDINARY_SEGMENT = re.compile(r"[a-z._-]{0,20}|v\d+")


def variable_secrets(name: str, value: str) -> Iterator[str]:
    """The secrets in a variable or a header."""
    value = value.strip()
    members = _json_members(value)
    is_path = os.path.isabs(value) and os.path.exists(value)
    if (is_secret_name(name) or is_likely_key(name, value)) and not is_path:
        yield from secret_parts(value)
        if name.lower() == "cookie":
            cookies = (cookie.partition("=")[2].strip() for cookie in value.split(";"))
            yield from (cookie for cookie in cookies if len(cookie) >= _SHORTEST_COOKIE)
    for start, end in credential_spans(value):
        yield from secret_parts(value[start:end])
    for url in _URL.findall(value):
        yield from (part for part in re.split("[/@:]", url) if is_likely_key("", part))
    for key, member in members:
        yield from variable_secrets(key, member)


def secret_parts(secret: str) -> Iterator[str]:
    """A secret, and each part of it that a server might quote alone."""
    parts = [secret, unquote(secret)]
    if scheme := _SCHEME.fullmatch(secret):
        parts.append(scheme[2])
    with suppress(ValueError):
        pair = base64.b64decode(parts[-1], validate=True).decode()
        parts.append(pair.partition(":")[2])  # The password of HTTP's Basic scheme.
    if not _json_members(secret):
        # Standard error is redacted a line at a time.
        lines = map(str.strip, secret.splitlines())
        parts += [line for line in lines if len(line) >= _SHORTEST_LINE]
    yield from (part for part in parts if len(part) >= _SHORTEST and part.lower() not in _SWITCHES)


def header_secrets(headers: Mapping[str, str]) -> Iterator[str]:
    for name, value in headers.items():
        yield from variable_secrets(name, value)


def argument_secrets(arguments: Sequence[str]) -> Iterator[str]:
    options = dict(option_values(arguments))
    for index, argument in enumerate(arguments):
        named = _NAMED_ARGUMENT.fullmatch(argument)
        if index in options or not named:
            yield from variable_secrets(options.get(index, ""), argument)
        while named:  # Names can nest, as in `--env=NAME=value`.
            yield from variable_secrets(named[1], named[2])
            named = _NAMED_ARGUMENT.fullmatch(named[2])


def shown_url(url: str) -> str:
    """The URL without what could be a key: its query, and each unusual segment of its path."""
    parts = urlsplit(url)
    segments = (
        segment if _ORDINARY_SEGMENT.fullmatch(segment) else _HIDDEN
        for segment in parts.path.split("/")
    )
    shown = parts._replace(
        path="/".join(segments),
        query=_HIDDEN if parts.query else "",
        fragment=_HIDDEN if parts.fragment else "",
    )
    return url if shown == parts else shown.geturl()


def url_secrets(url: str) -> Iterator[str]:
    """The keys in it, and what `shown_url` hides, as the SDK's logs would quote that."""
    yield from variable_secrets("", url)
    parts = urlsplit(url)
    hidden = [f"?{parts.query}"]
    if urlsplit(shown_url(url)).path != parts.path:
        hidden.append(parts.path)
    yield from (part for part in hidden if len(part) >= _SHORTEST_URL_PART)


def _json_members(text: str) -> list[tuple[str, str]]:
    """The strings in a JSON object, at any depth, each with its key."""
    members: list[tuple[str, str]] = []

    def collect(pairs: list[tuple[str, object]]) -> None:
        members.extend((key, value) for key, value in pairs if isinstance(value, str))

    with suppress(ValueError, RecursionError):
        json.loads(text, object_pairs_hook=collect)
    return members
