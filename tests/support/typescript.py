"""Reads TypeScript snippets with the front end alone, and prints its draft as compact text."""

import json

from ahpgen import draft
from ahpgen.diagnostics import Report
from ahpgen.frontends.typescript import read_typescript
from ahpgen.ir import Primitive
from ahpgen.options import ReadOptions


class Reading:
    """`main.ts` holds `text` and is the only file given; `others` can be imported."""

    def __init__(self, folder, text, others=None, exclude=(), main="main.ts"):
        for name, content in {main: text, **(others or {})}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode())
        report = Report()
        self.draft = read_typescript([folder / main], ReadOptions(exclude=tuple(exclude)), report)
        self.diagnostics = report.diagnostics
        self._by_key = {each.key: each for each in self.draft.definitions}

    @property
    def problems(self):
        return [f"{each.span.line}:{each.span.column} {each.message}" for each in self.diagnostics]

    @property
    def definitions(self):
        assert [each for each in self.problems if "no value fits" not in each] == []
        return {".".join((*each.namespace, each.name)): each for each in self.draft.definitions}

    @property
    def types(self):
        return {name: self.show(each.shape) for name, each in self.definitions.items()}

    @property
    def values(self):
        assert self.problems == []
        return {".".join((*each.namespace, each.name)): each.value for each in self.draft.values}

    def show(self, shape):
        match shape:
            case Primitive():
                return shape.value
            case draft.Exact(value, None):
                return json.dumps(value, ensure_ascii=False)
            case draft.Exact(_, enum, name):
                return f"{self._by_key[enum].name}.{name}"
            case draft.Link(key):
                return self._by_key[key].name
            case draft.Array(item):
                return f"Array<{self.show(item)}>"
            case draft.Tuple(items, required, rest, middle, last):
                shown = [self.show(item) + "?" * (at >= required) for at, item in enumerate(items)]
                shown += [f"...{self.show(middle or rest)}"] if rest else []
                return f"[{', '.join([*shown, *map(self.show, last)])}]"
            case draft.AnyOf(members):
                return " | ".join(map(self.show, members))
            case draft.Enumeration(members):
                return "enum " + ", ".join(f"{each.name}={each.value}" for each in members)
        shown = [
            f"{each.name}{'?' * each.optional}: {self.show(each.shape)}"
            for each in shape.properties
        ]
        shown += (f"[{each.written}]: {self.show(each.shape)}" for each in shape.keyed)
        return (
            f"{{{'; '.join([*shown, f'*: {self.show(shape.extra)}'] if shape.extra else shown)}}}"
        )
