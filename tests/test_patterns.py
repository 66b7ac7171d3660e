"""ECMA-262 patterns, translated for `re`. Node's `RegExp` is the oracle."""

import json
import random
import re
import subprocess
import warnings

import pytest

from ahpgen.patterns import PatternError, to_python
from tests.support.real_sources import SCHEMAS, real_source

# A pattern, texts that it matches, and texts that it does not.
ECMA = [
    (r"^\d+$", ["12"], ["12\n", "\u0661\u0662", ""]),
    (r"^\w+$", ["a_1"], ["é", "\u017f"]),
    (r"^\W\D$", ["é\u0661"], ["a1"]),
    (r"^\s$", ["\ufeff", "\xa0", "\v"], ["\x1c", "\x85", "\u180e"]),
    (r"^[^\S\n]$", [" "], ["\n", "a"]),
    (r"\ba\b", ["éaé"], ["ba"]),
    (r"^\B$", [""], ["a"]),
    (r"^.$", ["😀", "\x85"], ["\r", "\n", "\u2028", "ab"]),
    (r"^[^]$", ["\n"], [""]),
    (r"a[]", [], ["a", "a]"]),
    (r"^\p{L}\p{Nd}\P{Lu}$", ["é\u0661a"], ["é1A", "11a"]),
    (r"^[\p{Script=Greek}\p{digit}]+$", ["λ\u09ea"], ["l"]),
    (r"^\cC\cj\0[\b]$", ["\x03\n\x00\x08"], ["cCcj0b"]),
    (r"^\u{1F600}\uD83D\uDE00{2}\x41$", ["😀😀😀A"], ["😀😀A"]),
    (r"^[\uD800\uDC00-\uDBFF\uDFFF]$", ["😀"], ["a"]),
    (r"^(?<q>['x])a\k<q>$", ["'a'", "xax"], ["'ax"]),
    (r"^(a)?b\1$", ["b", "aba"], ["ab"]),
    (r"^\1(a\1)$", ["a"], ["aa"]),
    (r"^(?:([ab])\1)+$", ["aabb"], ["aaba"]),
    (r"(?<=^|ab)c", ["c", "abc"], ["bc"]),
    (r"(?<!a|bb)c", ["bc"], ["ac", "bbc"]),
    (r"^[[a|~~&&]+$", ["[a|~&"], ["b"]),
    (r"^a{2}b{1,}?c{0,1}d{0}$", ["aab", "aabbc"], ["aabd"]),
]
ANNEX_B = [
    (r"^\_\-\:\ $", ["_-: "], []),
    (r"^[\w-.]+$", ["a-."], [","]),
    (r"^{a}]x{,2}$", ["{a}]x{,2}"], ["{a}]x"]),
    (r"^\101\8$", ["A8"], []),
]
# Node 20 reads none of these. The first three are ECMAScript 2025's.
OTHERS = [
    (r"^(?i:a[^b]\W)c$", ["Ax-c"], ["aB-c", "ax-C", "axsc"]),
    (r"(?m:^a$)(?s:.)", ["b\ra\n"], ["ba\n"]),
    (r"^(?:(?<x>a)|(?<x>b))\k<x>$", ["aa", "bb"], ["ab"]),
    (r"(?i)^(k)\1$", ["kK", "\u212ak"], ["k"]),
    (r"\A(?P<n>a)(?P=n)\z", ["aa"], ["aa\n", "Aaaz"]),
    (r"^[[:alpha:]_]\p{XDigit}\pL$", ["_fé"], ["éfé", "_gé"]),
    (r"^a++a|^(?>b*)b", [], ["aa", "bb"]),
]


@pytest.mark.parametrize(("pattern", "matching", "others"), ECMA + ANNEX_B + OTHERS)
def test_a_translation_matches_what_the_pattern_does(pattern, matching, others):
    with warnings.catch_warnings(action="error"):
        translated = to_python(pattern)
    assert translated.isascii()
    assert [text for text in matching + others if re.search(translated, text)] == matching


def test_a_plain_pattern_stays_readable():
    assert to_python(r"^[a-z]\d{2,}(\.x|[^/]*?)$") == r"^[a-z][0-9]{2,}(\.x|[^/]*?)\Z"


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        ("(a", "never closed"),
        ("a)", "closes no group"),
        ("[a-", "never closed"),
        ("*.json", "nothing to repeat"),
        ("a{2,1}", "out of order"),
        ("a{99999999999}", "too large"),
        ("[z-a]", "backwards"),
        ("a\\", "ends in a backslash"),
        (r"\h", "no escape"),
        (r"\u{110000}", "beyond Unicode"),
        (r"\p{Nonsense}", "no Unicode property"),
        (r"\k<x>", "no group is named"),
        ("(?#note)", "no group that starts"),
        ("[a-z&&[^b]]", "Java"),
        ("(?<=a+)b", "cannot express"),
        (r"(?<=(a)\1)", "lookbehind"),
        (r"(?:(a)|b)*\1", "backreference"),
        pytest.param("(" * 2000 + ")" * 2000, "too deeply", id="deep"),
    ],
)
def test_what_cannot_be_translated_says_why(pattern, reason):
    with pytest.raises(PatternError) as caught:
        to_python(pattern)
    assert reason in caught.value.reason
    assert caught.value.pattern == pattern


_NODE = """
const cases = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(cases.map(([pattern, texts]) => {
  try { const it = new RegExp(pattern, process.argv[1]); return texts.map((t) => it.test(t)); }
  catch { return null; }
})));
"""


def node_verdicts(cases, flags):
    """For each pattern and its texts, whether each matches. None if Node refuses the pattern."""
    command = ["node", "-e", _NODE, flags]
    return json.loads(subprocess.check_output(command, input=json.dumps(cases), text=True))


def our_verdicts(pattern, texts):
    translated = re.compile(to_python(pattern))
    return [translated.search(text) is not None for text in texts]


@pytest.mark.interop
@pytest.mark.parametrize(("table", "flags"), [(ECMA, "u"), (ANNEX_B, "")], ids=["u", "annex B"])
def test_node_agrees_with_the_tables(table, flags):
    cases = [(pattern, matching + others) for pattern, matching, others in table]
    assert node_verdicts(cases, flags) == [our_verdicts(*case) for case in cases]


_ATOMS = r"a b A é k . ^ $ \d \D \w \W \s \S \b \B \n \1 \2 [ab] [^a] [^\W1] [\s-] [^] \p{Ll}"
_OPENINGS = ["(", "(", "(?:", "(?=", "(?!", "(?<=", "(?<!"]
_QUANTIFIERS = ["", "", "", "", "*", "+", "?", "{2}", "{0,2}", "*?"]


def random_pattern(chance, depth=0):
    def term():
        if depth < 2 and chance.random() < 0.3:
            return f"{chance.choice(_OPENINGS)}{random_pattern(chance, depth + 1)})"
        return chance.choice(_ATOMS.split())

    def branch():
        return "".join(term() + chance.choice(_QUANTIFIERS) for _ in range(chance.randint(1, 3)))

    return "|".join(branch() for _ in range(chance.choice([1, 1, 2])))


@pytest.mark.interop
@pytest.mark.parametrize("flags", ["", "ims"])
def test_node_agrees_on_random_patterns(flags):
    chance = random.Random(262)
    alphabet = "aaabbAÉé1\u0661 \n\r\u2028\u212a-"
    texts = ["".join(chance.choices(alphabet, k=size % 5)) for size in range(60)]
    cases = [(random_pattern(chance), texts) for _ in range(6000)]
    compared = 0
    for (pattern, _), expected in zip(cases, node_verdicts(cases, f"u{flags}"), strict=True):
        if expected is None:
            continue
        try:
            found = our_verdicts(f"(?{flags}:{pattern})", texts)
        except PatternError as error:
            assert re.search("look-?behind|backreference", error.reason), pattern
        else:
            assert found == expected, pattern
            compared += 1
    assert compared > 1500


def patterns_and_strings(value, patterns, strings):
    if isinstance(value, dict):
        if isinstance(value.get("pattern"), str):
            patterns.add(value["pattern"])
        if isinstance(value.get("patternProperties"), dict):
            patterns.update(value["patternProperties"])
        value = [*value, *value.values()]
    if isinstance(value, list):
        for each in value:
            patterns_and_strings(each, patterns, strings)
    elif isinstance(value, str) and len(value) < 24 and max(value, default="") <= "\uffff":
        strings.add(value)


@pytest.mark.interop
def test_node_agrees_on_the_patterns_of_published_schemas():
    patterns, strings = set(), set()
    for path in map(real_source, SCHEMAS):
        if path.suffix == ".json":
            patterns_and_strings(json.loads(path.read_bytes()), patterns, strings)
    texts = random.Random(262).sample(sorted(strings), 1000)
    texts += [f"{text}\n" for text in texts[:200]]
    cases = [(pattern, texts) for pattern in sorted(patterns)]
    verdicts = zip(cases, node_verdicts(cases, "u"), node_verdicts(cases, ""), strict=True)
    assert len(cases) > 200
    for case, unicode, annex_b in verdicts:
        assert our_verdicts(*case) == (unicode or annex_b), case[0]
