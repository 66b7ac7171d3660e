"""Loads a small source through the whole pipeline."""

import json

from ahpgen.diagnostics import Report
from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol
from ahpgen.show.text import spell
from tests.cli.projects import write_tree


class Loaded:
    """`source` is TypeScript, or files by name, the first being read. A dict is JSON."""

    def __init__(self, folder, source, **options):
        files = {"main.ts": source} if isinstance(source, str) else source
        write_tree(
            folder,
            {name: it if isinstance(it, str) else json.dumps(it) for name, it in files.items()},
        )
        report = Report()
        self.protocol = load_protocol([folder / next(iter(files))], ReadOptions(**options), report)
        self.diagnostics = report.diagnostics
        self.warnings = [each.message for each in self.diagnostics]
        self.names = list(self.protocol.types)

    def fields(self, name):
        return {each.name: spell(each.type) for each in self.protocol.types[name].fields}
