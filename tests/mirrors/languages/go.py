"""Go, checked by `gofmt` and `go vet`."""

import json
import os
import re
import shutil
from pathlib import Path

from ahpgen.targets.go import declare
from ahpgen.targets.go.names import Names, package_name
from tests.mirrors.harness import Limit, write_mirror
from tests.mirrors.toolchains import CACHE, install_from_conda, run
from tests.support import REPO

LIMITS = {Limit.FRACTION_IN_INTEGER, Limit.PAST_64_BITS}

DRIVERS = Path(__file__).parent.parent / "drivers"
_BIN = CACHE / "go" / "bin"
_ENVIRONMENT = {
    "CGO_ENABLED": "0",
    "GOCACHE": CACHE / "go-build",
    "GOFLAGS": "-buildvcs=false -trimpath",
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
    "PATH": f"{_BIN}{os.pathsep}{os.environ['PATH']}",
}


def install():
    install_from_conda("go", "go-nocgo")


def go(*arguments, cwd):
    return run(_BIN / "go", *arguments, cwd=cwd, env=_ENVIRONMENT)


def assert_formatted(folder):
    assert not run(_BIN / "gofmt", "-s", "-d", folder)


def build(suites, folder):
    modules = [f"./{write_mirror('go', each, folder / each.package).name}" for each in suites]
    assert_formatted(folder)
    driver = folder / "driver"
    (driver / "example").mkdir(parents=True)
    (driver / "go.mod").write_text("module driver\n\ngo 1.23\n")
    (driver / "suites.go").write_bytes(_registry(suites).encode())
    shutil.copy(DRIVERS / "go_driver.go", driver)
    page = (REPO / "docs" / "mirrors" / "go.md").read_text(encoding="utf-8")
    (driver / "example" / "main.go").write_text(re.search(r"```go\n(.*?)```", page, re.DOTALL)[1])
    shutil.copy(DRIVERS / "go_user_test.go", driver / "example")
    shutil.copy(DRIVERS / "go_tags_test.go", driver / "example")

    go("work", "init", "./driver", *modules, cwd=folder)
    go("vet", *modules, "./driver/example", cwd=folder)
    assert go("run", "./example", cwd=driver) == re.search(r"```text\n(.*?)```", page, re.DOTALL)[1]
    go("test", "./example", cwd=driver)
    assert "- *ContentRef\n" in go("doc", "generated/ahptypes.ToolInput", cwd=driver)
    go("build", "-o", "driver.bin", ".", cwd=driver)
    return [driver / "driver.bin"]


def _registry(suites):
    imports, entries = [], []
    for index, suite in enumerate(suites):
        alias, names = f"p{index}", Names(suite.protocol)
        members = {k: v for view in declare(names).values() for k, v in view.members.items()}
        imports.append(f'import {alias} "generated/{package_name(suite.package)}"')
        is_exact = json.dumps(suite.package == "exact")
        entries.append(f"{{{is_exact}, {alias}.Unmarshal, {alias}.Marshal, [][]any{{")
        for source, name in names.types.items():
            types = (
                re.sub(r"^\*?", rf"\g<0>{alias}.", t) for t in [name, *members.get(source, [])]
            )
            entries.append("{" + ", ".join(f"(*{each})(nil)" for each in types) + "},")
        entries.append("}},")
    return "\n".join(["package main", *imports, "var suites = []suite{", *entries, "}", ""])
