"""What the package has beside its models, for the protocols that call for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Extension:
    files: Mapping[str, str]
    """Source by its path in the package."""
    runtime: tuple[str, ...] = ()
    """The folders of `runtime/` that it needs, which are left out otherwise."""
    extras: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The requirements of each of the package's optional extras."""
