"""The reference for sources that are nothing like AHP, and for text that fights back."""

import json
import random

import pytest

from ahpgen.backend.markdown import Anchors, table
from ahpgen.pipeline import load_protocol
from ahpgen.targets.docs.prose import Prose
from tests.support.markdown import PARSER, Site, parse

LITERAL_TEXTS = [
    "a | b || c",
    "one ` tick",
    "<script>alert(1)</script> <!-- open",
    "&amp; &#60; AT&T",
    "</td></table><img src=x onerror=y>",
    "> not a quote",
    "---",
    "[name]: https://example.com",
    "__proto__ and _meta, 2 * 3 * 4, ~~kept~~ $x$",
    "C:\\dir\\",
    "[!WARNING] [^1] [x]",
]
PIECES = [
    *"`|\\<>[]()*_#-!~=:&\n\n ",
    *("``", "```", "**", "\n\n", "\n- ", "\n  1. ", "\n# ", "\n|-|-|\n", "\n    ", "\t", "\r"),
    *("<b>", "`<b>`", "<!--", "word", "https://example.com/", "www.example.com/", "\u2028"),
    *("{@link A}", "{@link Gone}", "{@link A | ", "}", "[a](javascript:b)", "[a](https://b.c)"),
]


def site_of(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        content = text if isinstance(text, str) else json.dumps({"$defs": text})
        (tmp_path / name).write_text(content, encoding="utf-8")
    site = Site(load_protocol([tmp_path]))
    assert site.broken_links() == []
    assert site.foreign_markup() == []
    return site


def described(text):
    field = {"type": "string", "description": text}
    return {"A": {"type": "object", "description": text, "properties": {"x": field}}}


@pytest.mark.parametrize("text", LITERAL_TEXTS)
def test_text_reads_the_same_in_a_paragraph_and_in_a_cell(tmp_path, text):
    section = site_of(tmp_path, {"a.json": described(text)}).section("A")
    assert section.text.split("\n")[0] == text
    assert section.rows[1] == ["x?", "string", text]


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("`a | <b>` and **c** _d_", "<code>a | &lt;b&gt;</code> and <strong>c</strong> <em>d</em>"),
        ("_NOTE: a. **b `c`.**_", "<em>NOTE: a. <strong>b <code>c</code>.</strong></em>"),
        ("***a*** **b _c_**", "<em><strong>a</strong></em> <strong>b <em>c</em></strong>"),
        ("src/*/*.ts or **/*.js, 2*3*4", "<p>src/*/*.ts or **/*.js, 2*3*4</p>"),
        ("{@link A.x} {@link Gone}", '<a href="#a"><code>A.x</code></a> <code>Gone</code>'),
        ("{@link A | the label}", '<a href="#a">the label</a>'),
        ("{@link https://a.b/c d}", '<a href="https://a.b/c">d</a>'),
        ("[a](/site/page) [b](javascript:c)", "<p>a b</p>"),
        ("![a](https://a.b/c.png)", '<a href="https://a.b/c.png">a</a>'),
        ("Use:\n- a\n  more\n  - b\n- c", "<li>a more\n<ul>\n<li>b</li>\n</ul>\n</li>\n<li>c</li>"),
        ("> [!NOTE]\n> a\n> - b", "<p><strong>Note:</strong> a</p>\n<ul>\n<li>b</li>"),
        ("# Title\nbody", "<p><strong>Title</strong></p>\n<p>body</p>"),
        ("```ts\nnever <closed>", '<code class="language-ts">never &lt;closed&gt;\n</code>'),
        ("a | b\n-|-\n1 | `2\\|3`", "<td>1</td>\n<td><code>2|3</code></td>"),
    ],
)
def test_markdown_in_a_description_carries_over(tmp_path, text, html):
    site = site_of(tmp_path, {"a.json": described(text)})
    assert html in PARSER.render(site.files["reference.md"])
    assert [each.title for each in site.pages["reference.md"]] == ["", "reference", "Types", "A"]


def test_no_description_can_disturb_the_page():
    prose, chance = Prose({"A": "#a"}.get), random.Random(1)
    for _ in range(3000):
        text = "".join(chance.choices(PIECES, k=chance.randint(1, 12)))
        cells = table(("a", "b", "c"), [("x", f"y {prose.cell(text)}", f"z {prose.summary(text)}")])
        first, last = parse(f"{prose.blocks(text)}\n\n# End\n\n{cells}")
        assert last.title == "End", text
        assert [cell[0] for cell in last.rows[1]] == ["x", "y", "z"], text
        assert set(first.html + last.html) <= {"<br>"}, text
        assert all(to == "#a" or to.startswith("https:") for _, to in first.links + last.links), (
            text
        )


def test_anchors_follow_githubs_rules():
    anchors = Anchors()
    headings = ["chat/delta", "A b", "a-b", "a-b-1", "Été_1", "a.b!", "ab"]
    wanted = ["chatdelta", "a-b", "a-b-1", "a-b-1-1", "été_1", "ab", "ab-1"]
    assert [anchors.add(each) for each in headings] == wanted


def test_names_that_share_an_anchor_each_get_their_own(tmp_path):
    names = ["Url", "URL", "url", "Types", "Reference", "$", "$$", "Größe", "a_b"]
    source = "".join(f"export interface {name} {{ x: string }}\n" for name in names)
    site = site_of(tmp_path, {"a.ts": source})
    links = {label: to for page, label, to in site.links() if page == "all-types.md"}
    assert len(site.protocol.types) == len(names)
    for name in site.protocol.types:
        assert site.follow("all-types.md", links[name]).title.split()[0] == name


def test_folders_never_share_a_file_even_where_case_is_ignored(tmp_path):
    folders = ["README", "all-types", "a/b", "a-b", "con", "<b> #", "日本"]
    files = {f"{name}/a.ts": f"export type T{n} = string;" for n, name in enumerate(folders)}
    site = site_of(tmp_path, files)
    assert len({name.casefold() for name in site.files}) == len(folders) + 2
    assert "con.md" not in site.files


def test_keys_values_and_tags_stay_text(tmp_path):
    odd = json.dumps('a`|<b>"]\n```\n# x')
    source = f"""
        /** @channel <b>`| */
        export interface State {{ {odd}: {{ {odd}: {odd} }}[] }}
        /** @since <b>
         * @clientDispatchable */
        export interface One {{ type: {odd} }}
        export interface Two {{ type: "two" | "too" }}
        export type Action = One | Two;
        export const VALUE = {odd};
    """
    site = site_of(tmp_path, {"a.ts": source})
    [(_, diagram)] = site.section("State").fences
    assert "<b>" not in diagram and diagram.count('"]') == 2
    assert site.section(odd).examples(1) == [{"type": json.loads(odd)}]
    assert site.section("too").examples(1) == [{"type": "too"}]
    assert site.section("VALUE").examples(1) == [json.loads(odd)]


def test_a_source_with_no_channels_gets_no_empty_sections(tmp_path):
    site = site_of(tmp_path, {"a.ts": "export interface A { b: [string, number?] | null }"})
    assert [each.title for each in site.pages["README.md"]] == ["", "wire reference", "Pages"]
    assert site.section("A").rows == [["Field", "Type"], ["b", "[string, number?] | null"]]


def test_thousands_of_types_are_split_into_pages_that_github_renders(tmp_path):
    source = "".join(f"export interface T{n} {{ next?: T{n // 2}; a: T0 }}\n" for n in range(2000))
    site = site_of(tmp_path, {"a.ts": source})
    assert {"reference.md", "reference-t2.md", "reference-t19.md"} <= set(site.files)
    assert max(map(len, site.files.values())) < 200_000


def test_every_link_outlasts_a_source_that_grows(tmp_path):
    def site_with(count):
        stems = ["Repo", "RepoRule", "Release", "Issue"]
        names = [f"{stems[n % 4]}{n}" for n in range(count)]
        source = "".join(f"export interface {name} {{ a: {{ b: 1 }} }}\n" for name in names)
        return site_of(tmp_path, {"a.ts": source})

    earlier = []
    for site in map(site_with, (100, 200, 500)):
        for label, address in earlier:
            section = site.follow("all-types.md", address)
            assert section.title == label
        earlier += (
            (label, to)
            for page, label, to in site.links()
            if label in site.protocol.types and page == "all-types.md"
        )
    assert {"reference-i.md", "reference-r.md", "reference-repo.md"} <= set(site.files)
    assert "[`Repo0`](reference-repo.md#repo0)" in site.files["reference.md"]


def test_an_example_that_is_endless_or_vast_is_left_out(tmp_path):
    doubling = "".join(f"interface D{n} {{ a: D{n + 1}; b: D{n + 1} }}\n" for n in range(40))
    source = f"""{doubling} interface D40 {{}} interface Loop {{ again: Loop }}
        export interface CommandMap {{
            vast: {{ params: D0; result: null }};
            endless: {{ params: Loop }};
        }}"""
    site = site_of(tmp_path, {"a.ts": source})
    assert site.section("vast").examples(2) == [{"jsonrpc": "2.0", "id": 1, "result": None}]
    assert site.section("endless").fences == []


def test_broken_links_and_foreign_markup_are_found():
    page = "# A\n# a\n[1](#a-1) [2](#a-2) [3](b.md) [4](b.md#a) [5](c.md) <b> `<i>`"
    site = Site(files={"a.md": page, "b.md": ""})
    assert [address for _, address in site.broken_links()] == ["#a-2", "b.md#a", "c.md"]
    assert site.foreign_markup() == ["<b>"]
