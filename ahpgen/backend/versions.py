"""The one rule for the version of a generated package."""

import re

from ahpgen.ir import Protocol
from ahpgen.options import TargetOptions

_LABEL = r"[0-9A-Za-z]+(?:[.-][0-9A-Za-z]+)*"
_VERSION = re.compile(
    r"v?([0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,9}(?:\.[0-9]{1,9})*)"
    rf"(?:(?:-|\.?(?=[A-Za-z]))({_LABEL}))?(?:\+({_LABEL}))?"
)
_PYTHON_PRERELEASE = re.compile(r"(?i)(a|b|c|rc|alpha|beta|pre|preview|dev|post)[.-]?[0-9]*")


def package_version(protocol: Protocol, options: TargetOptions, largest: int = 10**9) -> str:
    """`metadata.version`, or else the protocol's, as a semantic version.

    A date gives its three numbers, and numbers past the third are build metadata. Text that does
    not start with a number, or has one past `largest`, is a pre-release of 0.0.0 if it can be one.
    """
    text = options.metadata.version or protocol.version or ""
    parts = _VERSION.fullmatch(text)
    if parts is None or max(map(int, re.split("[.-]", parts[1])[:3])) > largest:
        parts = _VERSION.fullmatch(f"0-{text}")
    if parts is None:
        return "0.0.0"
    numbers = [str(int(each)) for each in re.split("[.-]", parts[1])]
    # A number in a pre-release may have no leading zero.
    prerelease = re.sub(r"(?<![^.])0+(?=[0-9]+(?![^.]))", "", parts[2] or "")
    build = ".".join(filter(None, [*numbers[3:], parts[3]]))
    release = ".".join([*numbers, "0", "0"][:3])
    return release + (prerelease and f"-{prerelease}") + (build and f"+{build}")


def python_version(protocol: Protocol, options: TargetOptions) -> str:
    """The same, where PEP 440 reads it. It keeps any other pre-release as a local version."""
    text = options.metadata.version or protocol.version or ""
    if re.fullmatch(r"[0-9]+(\.[0-9]+){3,}", text):
        return text
    version, _, build = package_version(protocol, options).partition("+")
    release, _, prerelease = version.partition("-")
    if prerelease and not _PYTHON_PRERELEASE.fullmatch(prerelease):
        version = f"{release}.dev0"
        build = f"{prerelease}.{build}".rstrip(".")
    return version + (build and f"+{build}")
