"""Small pairs of sources, written without the word `export`."""

import re

from ahpgen.comparison.compare import compare
from ahpgen.options import ReadOptions, TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets import generated_names

CLIENTS, HOSTS, BOTH = "old clients", "old hosts", "old clients and old hosts"


def exported(text):
    return re.sub(r"\b(?=(interface|enum|const) \w|type \w+(<\w>)? =)", "export ", text)


def findings(folder, old, new, targets=(), **options):
    protocols = []
    for name, text in (("old.ts", old), ("new.ts", new)):
        (folder / name).write_text(exported(text), encoding="utf-8")
        protocols.append(load_protocol([folder / name], ReadOptions(**options)))
    names = {
        target: [generated_names(target, each, TargetOptions(package="p")) for each in protocols]
        for target in targets
    }
    return compare(*protocols, names=names)


def schema_findings(folder, old, new):
    """Compare two JSON Schemas, given as text."""
    protocols = []
    for side, text in (("old", old), ("new", new)):
        (folder / side).mkdir(exist_ok=True)
        (path := folder / side / "root.json").write_text(text, encoding="utf-8")
        protocols.append(load_protocol([path]))
    return compare(*protocols)


def edit(template):
    """The old and the new text of a template, in which `«old→new»` marks each change."""
    return [re.sub("«(.*?)→(.*?)»", side, template, flags=re.DOTALL) for side in (r"\1", r"\2")]


def brief(found):
    return sorted(f"{each.rule.id} {each.site.name}" for each in found)
