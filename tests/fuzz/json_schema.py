"""Random JSON Schemas, in JSON or YAML. Most are well formed, and their references resolve."""

import json
from urllib.parse import quote

import yaml

from ahpgen.frontends.json_schema.resolve.keywords import EXPECTED, TYPES, UNCHECKED
from tests.fuzz.dice import damage
from tests.fuzz.vocabulary import BOUNDS, NUMBERS, TAGS, TEXTS

_FLAGS = (
    *("nullable", "deprecated", "x-exhaustive", "x-nonexhaustive", "x-bitset", "x-sensitive"),
    *("x-null-is-absent", "x-nominal-integer", "x-wire-rule", "x-clientDispatchable"),
    *("x-actions", "x-errorCodes", "x-methods", "x-since"),
)
_ANY_KEYWORD = sorted({*EXPECTED, *UNCHECKED, *_FLAGS, "$schema", "default", "examples"})
_SPLINTERS = (*'{}[]:,"\\#-?|>\n\t', "&a ", "*a ", "<<: ", "!!set ", "---\n", "NaN", "1e999")


def schema_source(dice):
    """A file's suffix and text."""
    document = _Author(dice).document()
    suffix, text = ".json", json.dumps(document)
    if dice.random() > 0.85:
        suffix, text = ".yaml", yaml.safe_dump(document)
    return suffix, damage(text, dice, _SPLINTERS) if dice.random() > 0.9 else text


def json_value(dice, depth=2):
    kind = dice.randrange(6 if depth else 4)
    if kind < 4:
        return dice.choice((TEXTS, TEXTS[:4], NUMBERS, (None, True, False))[kind])
    items = [json_value(dice, depth - 1) for _ in range(dice.randint(0, 3))]
    return items if kind == 4 else {dice.choice(TEXTS): item for item in items}


class _Author:
    def __init__(self, dice):
        self._dice = dice
        self._names = [self._name("ABCD") for _ in range(dice.randint(1, 4))]

    def document(self):
        root = {"$defs": {name: self._schema(3) for name in self._names}}
        if self._dice.random() > 0.8:
            root["$schema"] = "http://json-schema.org/draft-07/schema#"
        return root | self._structure(2) if self._dice.random() > 0.5 else root

    def _name(self, plain):
        return self._dice.choice(plain if self._dice.random() < 0.7 else TEXTS)

    def _several(self, make, *arguments):
        return [make(*arguments) for _ in range(self._dice.randint(1, 3))]

    def _schema(self, depth):
        roll = self._dice.random()
        if roll > 0.96:
            return roll > 0.98
        schema = self._structure(depth) if depth and roll > 0.4 else self._leaf()
        for _ in range(self._dice.choice((0, 0, 1, 2))):
            schema |= self._extra(depth)
        return schema

    def _leaf(self):
        dice = self._dice
        match dice.randrange(7):
            case 0:
                return {"type": dice.choice(TYPES)}
            case 1:
                return {"type": dice.sample(TYPES, 2)}
            case 2:
                return {"const": json_value(dice, 1)}
            case 3:
                return {"enum": self._several(json_value, dice, 1)}
            case 4:
                values = self._several(dice.choice, dice.choice((TEXTS, NUMBERS)))
                return {"enum": values, "x-enum-varnames": [dice.choice(TEXTS) for _ in values]}
        return {"$ref": self._reference()}

    def _reference(self):
        step = self._dice.choice(self._names).replace("~", "~0").replace("/", "~1")
        whole = f"#/$defs/{quote(step, errors='surrogatepass')}"
        return self._dice.choice(
            [whole] * 12 + ["#", f"{whole}/properties/a", f"input.json{whole}"]
        )

    def _structure(self, depth):
        dice, inner = self._dice, max(0, depth - 1)
        match dice.randrange(8):
            case 0:
                return {"type": "array", "items": self._schema(inner)}
            case 1:
                return {"prefixItems": self._several(self._schema, inner), "items": self._leaf()}
            case 2:
                return {"type": "object", "additionalProperties": self._schema(inner)}
            case 3 | 4:
                keyword = dice.choice(("oneOf", "anyOf", "allOf"))
                return {keyword: self._several(self._schema, inner)}
        keys = self._several(self._name, "abc")
        properties = {key: self._schema(inner) for key in keys}
        if dice.random() > 0.6:
            keys, properties["kind"] = ["kind", *keys], {"const": json_value(dice, 0)}
        return {"properties": properties, "required": keys[: dice.randint(0, 3)]}

    def _extra(self, depth):
        dice = self._dice
        match dice.randrange(9):
            case 0 | 1:
                return {dice.choice(_FLAGS): True}
            case 2 | 3:
                return {dice.choice(BOUNDS): abs(int(dice.choice(NUMBERS)))}
            case 4:
                return {dice.choice(("description", "title", "format")): dice.choice(TEXTS + TAGS)}
            case 5:
                return {"patternProperties": {dice.choice((".*", "^a", "(")): self._leaf()}}
            case 6:
                return self._structure(depth) if depth else self._leaf()
            case 7:
                return {dice.choice(("default", "examples")): json_value(dice)}
        return {dice.choice(_ANY_KEYWORD): dice.choice((json_value(dice), self._reference()))}
