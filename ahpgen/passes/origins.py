"""Where each declaration comes from, which is all that the namer needs to know of the source."""

from collections.abc import Mapping
from typing import NamedTuple

from ahpgen.draft import Definition


class Origin(NamedTuple):
    home: Definition
    """The definition that it is, or is written in."""
    is_inline: bool
    parent: str = ""
    """The id of the declaration that an inline type is written in."""
    label: str = ""
    """What sets it apart there, such as a field's name or a tag's value."""
    title: str = ""
    """The `title` of an object's schema."""
    member_titles: Mapping[object, str] | None = None
    """Those of an enum's members, by value."""

    @property
    def definition(self) -> Definition | None:
        """Its own, unless it is inline."""
        return None if self.is_inline else self.home

    @property
    def named(self) -> Definition | None:
        """Its own, if the source gave that a name."""
        return None if self.is_inline or self.home.synthetic else self.home
