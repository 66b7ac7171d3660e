"""Text from a source stays text in every target, and names no file outside the output folder."""

import ast
import io
import json
import re
import tokenize
import tomllib
from xml.etree import ElementTree

import pytest

from ahpgen.pipeline import load_protocol
from tests.cli.projects import read_tree, write_tree
from tests.robustness.child import EVERY_TARGET, ahpgen
from tests.robustness.hostile import MARK, TEXTS, hostile_files
from tests.support.lexing import LANGUAGES, code_only
from tests.support.markdown import Site
from tests.support.packages import import_package


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    write_tree(folder / "a/b/types", hostile_files())
    sources = ["types", "types/..a"]
    ahpgen(
        "generate", *sources, "--out=out", "--package=hostile", *EVERY_TARGET, cwd=folder / "a/b"
    )
    return folder


def written(root, pattern):
    files = {path: path.read_bytes().decode() for path in (root / "a/b/out").rglob(pattern)}
    assert files
    return files


def test_every_path_is_plain_and_inside_the_output(root):
    names = [name for name, content in read_tree(root).items() if content is not None]
    names = [name for name in names if not name.startswith("a/b/types/")]
    assert [name for name in names if not re.fullmatch(r"a/b/out/[\w./-]+", name)] == []
    assert [name for name in names if re.search(r"(?i)/(con|com1)[./]", name)] == []


@pytest.mark.parametrize("suffix", LANGUAGES)
def test_no_text_leaves_its_comment_or_string(root, suffix):
    files = written(root, f"*.{suffix}")
    assert any(MARK in text for text in files.values())
    for path, text in files.items():
        assert MARK not in code_only(text, suffix), path
        assert not re.search(r"^\s*(//go:build x|#if X)", text, re.MULTILINE), path


def test_no_code_or_page_has_a_character_that_hides_or_reorders_text(root):
    hidden = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e]")
    for suffix in (*LANGUAGES, "py", "md"):
        for path, text in written(root, f"*.{suffix}").items():
            assert not hidden.findall(text), path


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("ts", f"/** */{MARK} */"),
        ("cs", f"/// \x85{MARK}"),
        ("go", f"`a`{MARK}`b`"),
        ("rs", f'"\\\\"{MARK}'),
        ("kt", f'"${{{MARK}}}"'),
        ("swift", f'"\\({MARK})"'),
    ],
)
def test_the_lexer_sees_an_escape(suffix, text):
    assert MARK in code_only(text, suffix)


def test_python(root):
    for path, text in written(root, "*.py").items():
        ast.parse(text, type_comments=True)
        tokens = tokenize.generate_tokens(io.StringIO(text).readline)
        kinds = {token.type for token in tokens if MARK in token.string}
        assert kinds <= {tokenize.STRING, tokenize.COMMENT}, path
    package = import_package(root / "a/b/out/python/hostile")
    keys = {text: text for text in TEXTS}
    assert package.encode(package.decode("Keys", keys)) == keys
    assert [member.value for member in package.Values] == TEXTS


def test_docs(root):
    files = {path.name: text for path, text in written(root, "docs/*.md").items()}
    site = Site(files=files)
    assert (site.foreign_markup(), site.broken_links()) == ([], [])


def test_schemas_keep_the_text(root):
    protocol = load_protocol([root / "a/b/out/schema/hostile.schema.json"])
    assert [member.value for member in protocol.types["Values"].members] == TEXTS
    assert set(TEXTS) <= protocol.types.keys()


@pytest.mark.parametrize(
    ("pattern", "parse"),
    [
        ("*.toml", tomllib.loads),
        ("package.json", json.loads),
        ("*.csproj", ElementTree.fromstring),
        ("*.kts", lambda text: code_only(text, "kt")),
        ("go.mod", str),
    ],
)
def test_manifests_take_no_text_from_the_source(root, pattern, parse):
    for text in written(root, pattern).values():
        parse(text)
        assert MARK not in text
