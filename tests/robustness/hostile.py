"""A protocol whose every name, value and comment tries to become code, markup or a path."""

import json

MARK = "§"
"""It follows each attempt. No language has it in its syntax or allows it in a name."""

ATTEMPTS = (
    *('"', "'", '"""', "'''", "\\", '\\"', "`", "```", '"#', "*/", "/*", "*\\u002f", "**//"),
    *("\n", "\r", "\x0b", "\x0c", "\x85", "\u2028", "\u2029", "\0", "\x1b", "\u202e", "\ufeff"),
    *("${", "$a", "\\(", "{", "}", "{{ 7 }}", "{% x %}", "%s", "\\N{", "\\u", "\n# type: x"),
    *("</summary><script>", "-->", "]]>", "<img src=x>", "[a](javascript:x)", "![a](b)", "|"),
    *("\n//go:build x\n", "\n#if X\n", "/../../", "..\\", "C:", "/etc/"),
)
TEXTS = [f"{n}{attempt}{MARK}" for n, attempt in enumerate(ATTEMPTS)]
_WHOLE = "".join(TEXTS)
_FOLDERS = (
    "..a",
    "a.",
    " ",
    "con",
    "com1",
    "-a",
    f'"*{MARK}',
    f"a\n{MARK}",
    f"`${{{MARK}",
    "x" * 250,
)


def _comment(text):
    # Only a schema can carry a real `*/`.
    tags = ("deprecated", "since", "default", "see", "remarks", "example", "format", "category")
    body = text + "".join(f"\n@{tag} {text}" for tag in (*tags, "channel", "stability", "throws"))
    return f"/** {body.replace('*/', '* /')} {{@link {MARK}}} */"


def _typescript():
    quoted = [json.dumps(text) for text in TEXTS]
    whole, comment = json.dumps(_WHOLE), _comment(_WHOLE)
    return f"""
    {comment} export const PROTOCOL_VERSION = {whole};
    {comment} export const TABLE = {{ {whole}: [{whole}] }} as const;
    {comment} export const ErrorCodes = {{ {comment} {whole}: -1 }} as const;
    {comment} export enum Values {{ {", ".join(f"{each} = {each}" for each in quoted)} }}
    {comment} export interface Keys {{ {" ".join(f"{each}?: {each};" for each in quoted)} }}
    {comment} export interface Tagged {{ {whole}: {whole}; {comment} a: string }}
    /** @clientDispatchable */ export interface Other {{ {whole}: "b" }}
    {comment} export type Action = Tagged | Other;
    export interface CommandMap {{ {comment} {whole}: {{ params: Keys; result: Tagged }} }}
    """


def _schema():
    definitions = {
        text: {
            "description": text,
            "default": text,
            "format": text,
            "properties": {"a": {"enum": [text, "b"], "x-enum-descriptions": [text, text + "\\"]}},
        }
        for text in TEXTS
    }
    return json.dumps({"title": _WHOLE[:60], "type": "string", "$defs": definitions})


def hostile_files():
    inside = {f"{name}/a.ts": f"export interface In{n} {{}}" for n, name in enumerate(_FOLDERS)}
    named = {f"*{MARK}\n{MARK}.ts": "export interface Named {}"}
    return {"main.ts": _typescript(), "schema.json": _schema(), **inside, **named}
