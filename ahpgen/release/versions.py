"""The two kinds of version that the gate knows: semantic versions, and dates."""

import re
from dataclasses import dataclass
from datetime import date
from typing import TypeAlias

from semver import Version as SemVer

_DATE = re.compile(r"v?(\d{4}-\d\d-\d\d)(?:[.+-][\w.-]+)?", re.ASCII)


@dataclass(frozen=True)
class Semantic:
    value: SemVer

    def is_after(self, other: "Version") -> bool:
        return isinstance(other, Semantic) and self.value > other.value

    def may_break(self, old: "Version") -> bool:
        if not isinstance(old, Semantic) or not self.is_after(old):
            return False
        return self.value.finalize_version() >= old._next_breaking

    def leads_to(self, other: "Version") -> bool:
        """Whether this is a pre-release of the other."""
        return other == Semantic(self.value.finalize_version())

    @property
    def needed_for_a_break(self) -> str:
        if self._next_breaking == self.value.finalize_version():
            return f"later than {self.value}"
        return f"{self._next_breaking} or later"

    @property
    def _next_breaking(self) -> SemVer:
        """The first release that may break this one, which for `2.0.0-beta.1` is `2.0.0` itself."""
        version = self.value
        base = SemVer(version.major) if version.major else SemVer(0, version.minor)
        if version.prerelease and version.finalize_version() == base:
            return base
        return base.bump_major() if base.major else base.bump_minor()


@dataclass(frozen=True)
class Dated:
    """Each later date may break. What follows it, as in `2025-11-25.clover`, has no order."""

    day: date

    def is_after(self, other: "Version") -> bool:
        return isinstance(other, Dated) and self.day > other.day

    def may_break(self, old: "Version") -> bool:
        return self.is_after(old)

    def leads_to(self, other: "Version") -> bool:
        return False

    @property
    def needed_for_a_break(self) -> str:
        return f"later than {self.day}"


Version: TypeAlias = Semantic | Dated


def parse_version(text: str | None, *, lenient: bool = False) -> Version | None:
    """An `info.version` is free text, so `lenient` also takes `v2` and `1.4`."""
    if not text:
        return None
    try:
        if dated := _DATE.fullmatch(text):
            return Dated(date.fromisoformat(dated[1]))
        if lenient:
            return Semantic(SemVer.parse(text.removeprefix("v"), optional_minor_and_patch=True))
        return Semantic(SemVer.parse(text))
    except ValueError:
        return None
