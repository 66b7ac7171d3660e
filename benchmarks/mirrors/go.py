"""Both sides go through `json.Unmarshal` and `json.Marshal`."""

import shutil
from pathlib import Path

from benchmarks.processes import Command
from tests.mirrors.languages.go import go, install

BASELINE = "struct tags"


def build(generated: Path, folder: Path) -> Command:
    install()
    shutil.copy(Path(__file__).parent / "programs" / "main.go", folder)
    (folder / "go.mod").write_text("module bench\n\ngo 1.23\n")
    go("work", "init", ".", generated / "go", cwd=folder)
    go("build", "-o", "bench", ".", cwd=folder)
    return [folder / "bench"]
