"""Random edits to a JSON Schema, and a search for values that show an edit to matter."""

import copy
import json
import re
from functools import reduce
from operator import getitem

from jsonschema import Draft202012Validator, validators
from referencing import Registry, Resource

TABLES = ("properties", "patternProperties", "dependencies", "dependentSchemas")
LISTS = ("allOf", "anyOf", "oneOf", "prefixItems", "items")
SINGLES = ("items", "additionalItems", "additionalProperties", "unevaluatedProperties")
SINGLES += ("contains", "propertyNames", "not", "if", "then", "else")
TEXTS = ["", "a", "ab", "abc-1", "x-y", "A_B", "1", "1.2.3", "/a", "${{ a }}", "a b", "z" * 70]
VALUES = [*TEXTS, None, True, False, -1, 0, 1, 2, 3, 1.5, 6, 1000, [], [1], ["a"], ["a", "a"]]
VALUES += [["a", "b", "c"], [{}], {}, {"zz": 1}, {"a": "b", "x-y": "c"}]

ADDITIONS = {
    "string": [{"pattern": "^a"}, {"minLength": 2}, {"maxLength": 1}, {"not": {"const": "a"}}],
    "number": [{"multipleOf": 2}, {"minimum": 2}, {"maximum": 1}],
    "array": [
        *({"uniqueItems": True}, {"minItems": 2}, {"maxItems": 1}),
        *({"contains": {"const": "a"}}, {"items": {"type": "string"}}),
    ],
    "object": [
        *({"additionalProperties": False}, {"additionalProperties": {"type": "string"}}),
        *({"unevaluatedProperties": False}, {"propertyNames": {"maxLength": 2}}),
        *({"minProperties": 2}, {"maxProperties": 1}, {"not": {"required": ["zz"]}}),
        *({"dependentRequired": {"zz": ["y"]}}, {"dependencies": {"zz": ["y"]}}),
        {"patternProperties": {"^z": {"type": "string"}}},
        {"if": {"required": ["zz"]}, "then": {"required": ["y"]}},
    ],
}
ADDITIONS["integer"] = ADDITIONS["number"]


def parts(schema):
    """The steps to each schema that this one holds, definitions aside."""
    for keyword, value in schema.items():
        if keyword in TABLES and isinstance(value, dict):
            yield from ((keyword, key) for key in value)
        elif keyword in LISTS and isinstance(value, list):
            yield from ((keyword, index) for index in range(len(value)))
        elif keyword in SINGLES:
            yield (keyword,)


def at(value, path):
    return reduce(getitem, path, value)


def places(schema, path=()):
    if isinstance(schema, dict):
        yield path
        for steps in parts(schema):
            yield from places(at(schema, steps), path + steps)


def edits(schema, references):
    """Every edit that is tried on one schema, as the keywords to set. `...` removes one."""
    kinds = schema.get("type", list(ADDITIONS))
    for kind in [kinds] if isinstance(kinds, str) else kinds:
        yield from ADDITIONS.get(kind, ())
    yield from ({"type": kind} for kind in ("string", "object", "integer"))
    for keyword, value in schema.items():
        if keyword not in Draft202012Validator.VALIDATORS and keyword not in (*TABLES, *SINGLES):
            continue
        found = [{keyword: ...}]
        if keyword in ("anyOf", "oneOf"):
            found.append({keyword: ..., "anyOf" if keyword == "oneOf" else "oneOf": value})
            found += ({keyword: [*value, each]} for each in (value[0], {"type": "string"}))
        if isinstance(value, list) and len(value) > 1:
            found += [{keyword: value[1:]}, {keyword: value[:-1]}]
        if keyword in ("enum", "required"):
            found.append({keyword: [*value, "zz"]})
        elif keyword == "type":
            found.append({keyword: [*([value] if isinstance(value, str) else value), "null"]})
        elif keyword in TABLES and value:
            (_, first), *rest = value.items()
            found += [{keyword: dict(rest)}, {keyword: {**dict(rest), "zz": first}}]
            found.append({keyword: {**value, "zz": {}}})
        elif keyword == "$ref":
            found += ({keyword: each} for each in references)
        elif keyword in ("pattern", "const"):
            found.append({keyword: "ab"})
        elif type(value) is int:
            found.append({keyword: value + 1})
        yield from found * 2  # What is there already is likelier to be edited.


class Subject:
    """One definition of a document, or its root, with only the definitions that it needs."""

    def __init__(self, document, name):
        self.table = "$defs" if "$defs" in document else "definitions"
        defined = document.get(self.table, {})
        root = {key: value for key, value in document.items() if key != self.table}
        pattern = re.compile(rf'"#/{re.escape(self.table)}/([^"/]+)')
        names, pending = {}, [name] if name else pattern.findall(json.dumps(root))
        for each in pending:
            if each not in names and each in defined:
                names[each] = defined[each]
                pending += pattern.findall(json.dumps(defined[each]))
        keeps_root = not name or re.search(r'"#(/properties|")', json.dumps(names))
        header = root if keeps_root else {"$schema": document.get("$schema")}
        self.document = {**header, self.table: names}
        self.home = (self.table, name) if name else ()

    def mutated(self, dice):
        """An edited copy of the document, the place of the edit below `home`, and the edit."""
        document = copy.deepcopy(self.document)
        path = dice.choice(list(places(at(document, self.home))))
        schema = at(document, self.home + path)
        names = sorted(document[self.table])
        references = [f"#/{self.table}/{dice.choice(names)}"] if names else []
        edit = dice.choice(list(edits(schema, references)))
        schema.update(edit)
        for keyword in [key for key, value in edit.items() if value is ...]:
            del schema[keyword]
        return document, path, edit

    def validator(self, document):
        whole = validators.validator_for(document, Draft202012Validator)(
            document, registry=Registry()
        )
        return whole.evolve(schema=at(document, self.home))


class Sampler:
    """Makes values that are likely to be valid, but for one part."""

    def __init__(self, document, dice):
        self.dice = dice
        self._resolver = Registry().resolver_with_root(Resource.opaque(document))

    def reaching(self, schema, path):
        """A value in which the schema at the end of `path` has something to judge."""
        if not path:
            return self.near(self.valid(schema))
        steps = next(each for each in parts(schema) if each == path[: len(each)])
        inner, (keyword, *key) = self.reaching(at(schema, steps), path[len(steps) :]), steps
        if keyword in ("items", "prefixItems", "additionalItems", "contains"):
            return [inner] * (key[0] + 1 if key else max(1, schema.get("minItems", 1)))
        base = self.valid({name: each for name, each in schema.items() if name != keyword})
        if keyword == "properties":
            return _merged(self.valid(schema), {key[0]: inner})
        if keyword == "patternProperties":
            return _merged(base, {self.text(key[0]): inner})
        if keyword.endswith("Properties"):
            return _merged(base, {"zz": inner})
        if keyword == "propertyNames":
            return _merged(base, {str(inner): self.valid(schema.get("additionalProperties"))})
        if keyword == "then":
            base = _merged(base, self.valid(schema.get("if"), optional=1))
        return _merged(self.valid(schema) if keyword == "allOf" else base, inner)

    def near(self, value):
        options = [value, self.dice.choice(VALUES)]
        if isinstance(value, dict):
            options += [value | {"zz": self.dice.choice(VALUES)}, dict([*value.items()][1:])]
        elif isinstance(value, list):
            options += [value * 2, value[1:]]
        else:
            options.append(self.dice.choice([it for it in VALUES if type(it) is type(value)]))
        return self.dice.choice(options)

    def text(self, pattern):
        return self.dice.choice([it for it in TEXTS if re.search(pattern, it)] or TEXTS)

    def valid(self, schema, depth=0, optional=0.2):
        if not isinstance(schema, dict) or depth > 12:
            return None
        if values := [schema["const"]] if "const" in schema else schema.get("enum"):
            return self.dice.choice(values)
        bases = [*schema.get("allOf", ())]
        bases += [self.dice.choice(schema[each]) for each in ("anyOf", "oneOf") if each in schema]
        if "$ref" in schema:
            bases.append(self._resolver.lookup(schema["$ref"]).contents)
        made = [self.valid(each, depth + 1) for each in bases]
        return reduce(_merged, made, self._own(schema, depth, optional * (depth < 3)))

    def _own(self, schema, depth, optional):
        kind = schema.get("type", "object" if {"properties", "required"} & set(schema) else None)
        kind = self.dice.choice(kind) if isinstance(kind, list) else kind
        if kind == "object":
            known = schema.get("properties", {})
            chance = optional * min(1, 5 / (len(known) or 1))
            keys = [*schema.get("required", ()), *(k for k in known if self.dice.random() < chance)]
            return {key: self.valid(known.get(key), depth + 1) for key in keys}
        if kind == "array":
            count = max(schema.get("minItems", 0), depth < 4)
            return [self.valid(schema.get("items"), depth + 1) for _ in range(count)]
        if kind in ("number", "integer"):
            return schema.get("minimum", 1)
        return (
            self.text(schema.get("pattern", "."))
            if kind == "string"
            else {"boolean": True}.get(kind)
        )


def _merged(base, more):
    if isinstance(base, dict) and isinstance(more, dict):
        return base | {key: base.get(key) if it is None else it for key, it in more.items()}
    return base if more is None else more
