"""One reading of a description's Markdown, and what the languages make of it."""

import random

import pytest

from ahpgen.backend.blocks import blocks
from ahpgen.targets.csharp.syntax import doc_comment as csharp_comment
from ahpgen.targets.docs.prose import Prose
from ahpgen.targets.go.comments import comment as go_comment
from ahpgen.targets.rust.syntax import doc_comment as rust_comment
from tests.support.markdown import PARSER

PIECES = [
    *("\n", "\n", "\n\n", " ", "  ", "    ", "\t", "- ", "• ", "1. ", "10. ", "-", "# ", "> "),
    *("\n- ", "\n  - ", "\n```\n", "\n```ts\n", "~~~", "`", "|", "\n-|-\n", "<b>", "`<b>|`", "a"),
]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("", []),
        ("a\n  b\n\nc", [("paragraph", "", "a", "b"), ("paragraph", "", "c")]),
        ("Gives HTTP\n200. Read it.", [("paragraph", "", "Gives HTTP", "200. Read it.")]),
        ("Do:\n1. a\nb", [("paragraph", "", "Do:"), ("item", "1. ", "a", "b")]),
        ("- a\n - b", [("item", "- ", "a"), ("item", "- ", "b")]),
        ("10. a\n    • b", [("item", "10. ", "a"), ("item", "    - ", "b")]),
        ("10. a\n  - b", [("item", "10. ", "a"), ("item", "- ", "b")]),
        (
            "- a\n\n  b\n\nc",
            [("item", "- ", "a"), ("paragraph", "  ", "b"), ("paragraph", "", "c")],
        ),
        ("## a\nb", [("heading", "## ", "a"), ("paragraph", "", "b")]),
        ("a\nb|c\n-|-\n1|2", [("paragraph", "", "a"), ("table", "", "b|c", "-|-", "1|2")]),
        ("````md\n```\n  a\n```\n````", [("code", "md ", "```", "  a", "```")]),
        ("  ~~~\n  - open", [("code", "", "- open")]),
    ],
)
def test_how_text_divides(text, wanted):
    assert [(each.kind, each.lead, *each.lines) for each in blocks(text)] == wanted


def test_a_fence_inside_a_longer_one_stays_code_in_every_language():
    text = "Send:\n````md\n```py\n# a\n```\n````"
    assert go_comment(text) == "// Send:\n//\n//\t```py\n//\t# a\n//\t```\n"
    assert "/// ````text\n/// ```py\n/// # a\n/// ```\n/// ````\n" in rust_comment(text)
    assert "/// <code>\n/// ```py\n/// # a\n/// ```\n/// </code>\n" in csharp_comment(text)
    assert Prose({}.get).blocks(text) == "Send:\n\n````md\n```py\n# a\n```\n````"


def test_csharp_shows_each_item_on_a_line_of_its_own():
    assert "/// <para>- a</para>\n/// <para>- b</para>\n" in csharp_comment("Use:\n- a\n- b")


def test_no_layout_becomes_html_or_code_that_rustdoc_would_run():
    chance, prose = random.Random(1), Prose({}.get)
    for _ in range(2000):
        text = "".join(chance.choices(PIECES, k=chance.randint(1, 16)))
        rust = PARSER.parse("\n".join(line[4:] for line in rust_comment(text).splitlines()))
        assert {each.info for each in rust if each.type == "fence"} <= {"text"}, text
        tokens = [*rust, *PARSER.parse(prose.blocks(text))]
        kinds = {each.type for token in tokens for each in (token, *(token.children or ()))}
        assert kinds.isdisjoint({"code_block", "html_block", "html_inline"}), text
