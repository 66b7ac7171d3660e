"""What a doc comment says in every language."""

import pytest

from ahpgen.backend.comments import comment_text
from ahpgen.backend.python.syntax import docstring
from ahpgen.ir import Doc


@pytest.mark.parametrize(("value", "shown"), [('"open"', '`"open"`'), ("3", "3"), ("`a`", "`a`")])
def test_a_default_needs_no_escape_in_a_docstring(value, shown):
    text = comment_text(Doc(tags=(("default", value),)))
    assert docstring(text) == f'"""Default: {shown}"""'


@pytest.mark.parametrize(
    ("tag", "text"),
    [
        (("remarks", ""), "a"),
        (("remarks", "b"), "a\n\nb"),
        (("deprecated", ""), "a\n\nDeprecated."),
    ],
)
def test_only_a_named_note_is_shown_with_no_body(tag, text):
    assert comment_text(Doc("a", (tag,))) == text
