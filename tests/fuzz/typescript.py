"""Random TypeScript. Most of it parses and resolves, so that it reaches the passes and targets."""

import json
import re

from tests.fuzz.dice import damage
from tests.fuzz.vocabulary import BOUNDS, NUMBERS, TAGS, TEXTS

# In a form, `#name` stands for what the method of that name writes.
_HOLE = re.compile(r"#([a-z]+)")
_NAMES = ("A", "B", "C", "D", "HostMap", "ErrorCode", "a", "_", "$", "é", "List", "Self", "None")
_LEAVES = (
    *("string", "number", "boolean", "null", "#use", "#use", "#use", "#text", "#text", "#number"),
    *("true", "false", "undefined", "unknown", "never", "object", "{}", "[]", "E", "E.X", "E.Y"),
)
_DATA = (
    *("#type[]", "#type | #type", "#type | #type | #type", "#type | null", "{ #fields }"),
    *("{ #fields } | { #fields }", "{ kind: #text; #fields } | { kind: #leaf; #fields }"),
    *("Record<string, #type>", "[#type, #type?]", "[#type, ...#type[]]", "Box<#type>"),
)
_OPERATORS = (
    *("#type & #type", "Partial<#type>", "Required<#type>", "Omit<#type, #text>", "keyof #type"),
    *("Pick<#type, #text>", "Exclude<#type, #type>", "Extract<#type, #type>", "#type[#type]"),
    *("NonNullable<#type>", "Record<#type, #type>", "`a${#type}`", "Uppercase<#type>"),
    *("#type extends #type ? #type : #type", "#type extends [infer U, ...infer V] ? V : #type"),
    *("#type extends `${infer U}a${infer V}` ? U : #type", "[...#type, ...#type]", "typeof K"),
    *("{ [P in keyof #type]?: #type }", "{ [P in #type as `x${P}`]-?: P }", "readonly #type[]"),
    *("(typeof K)[keyof typeof K]", "keyof typeof E", "() => #type", "Date", "this", "Gone"),
)
_FIELDS = (
    *("#doc #key: #type;", "#doc #key?: #type;", "#key: #leaf;", "#key?: #leaf;"),
    *("kind: #text;", "[key: string]: #type;", "#text: { params: #type; result: #type };"),
)
_VALUES = (
    *("#text", "#number", "1 << #number", "#value + #value", "-#value", "#value ** #value"),
    *("#value % #value", "#value | #value", "`${#value}`", "[#value, #value]", "null", "E.X"),
    *("{ #key: #value, ...#value }", "{ [#value]: #value }", "#value as const"),
)
_DECLARATIONS = (
    *("interface #new { #fields }", "interface #new { #fields }", "type #new = #type;"),
    *("type #new = #type | #type;", "interface #new extends #base { #fields }"),
    *("enum #new { #doc #key = #text, Y = #text }", "enum #new { #key = #number, Y }"),
    *("enum #new { X = 1 << 0, Y = 1 << #number }", "type #new<T = #type> = T | #type;"),
    (
        "const #new = { X: #value, Y: #value } as const; export type #same = "
        "(typeof #same)[keyof typeof #same];"
    ),
    (
        "namespace #new { export type #same = #type; export const X = #value }"
        " export type #same = #same.#same;"
    ),
)
_SHARED = """
#doc export enum E { X = "x", #doc Y = "y" }
#doc interface Box<T> { item: T }
#doc export const K = { a: #value, b: 2 } as const;
#doc export const PROTOCOL_VERSION = #text;
"""
_SPLINTERS = (
    *"{}[]()<>|&?:;,.=`'\"\\@#*-\n",
    *(" extends ", " infer U ", " typeof ", " keyof ", " export ", " default ", " declare "),
    *(" import ", " from './input' ", " as ", " in ", " class ", " global ", "...", "/*", "=>"),
)


def typescript_source(dice):
    text = _Author(dice).source()
    return damage(text, dice, _SPLINTERS) if dice.random() > 0.85 else text


class _Author:
    def __init__(self, dice):
        self._dice = dice
        self._names = dice.sample(_NAMES, dice.randint(1, 5))
        self._declared = 0
        self._depth = 0

    def source(self):
        forms = [f"#doc export {self._dice.choice(_DECLARATIONS)}\n" for _ in self._names]
        return self._fill("".join(forms) + _SHARED)

    def _fill(self, form):
        return _HOLE.sub(lambda hole: getattr(self, f"_{hole[1]}")(), form)

    def _nested(self, forms):
        self._depth += 1
        text = self._fill(self._dice.choice(forms))
        self._depth -= 1
        return f"({text})"

    def _type(self):
        roll = self._dice.random()
        if roll < 0.3 + 0.2 * self._depth or self._depth > 2:
            return self._leaf()
        return self._nested(_OPERATORS if roll > 0.9 else _DATA)

    def _value(self):
        return self._nested(
            _VALUES if self._depth < 3 and self._dice.random() > 0.7 else _VALUES[:2]
        )

    def _leaf(self):
        return self._fill(self._dice.choice(_LEAVES))

    def _fields(self):
        return self._fill(" ".join(self._dice.choices(_FIELDS, k=self._dice.randint(0, 3))))

    def _new(self):
        self._declared += 1
        return self._same()

    def _same(self):
        return self._names[self._declared - 1]

    def _use(self):
        return self._dice.choice(self._names)

    def _base(self):
        return self._fill(self._dice.choice(("Box<#leaf>", "Partial<Box<#type>>", "#use")))

    def _key(self):
        return self._dice.choice("abc") if self._dice.random() < 0.6 else self._text()

    def _text(self):
        return json.dumps(self._dice.choice(TEXTS))

    def _number(self):
        return str(self._dice.choice(NUMBERS))

    def _doc(self):
        dice = self._dice
        if dice.random() < 0.6:
            return ""
        bound = f"@{dice.choice(BOUNDS)} {abs(int(dice.choice(NUMBERS)))}"
        lines = [dice.choice((dice.choice(TAGS), dice.choice(TEXTS), bound)) for _ in range(2)]
        text = "\n * ".join(lines).replace("*/", "* /").replace("\ud800", "")
        return f"/** {text} */"
