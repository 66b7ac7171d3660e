"""Rust, in Cargo's release profile, beside `#[derive(Serialize, Deserialize)]`."""

import resource
import shutil
import time
from pathlib import Path

from benchmarks import REPO
from benchmarks.mirrors import generated_at
from benchmarks.processes import Command
from benchmarks.report import Comparison, Target, Time
from tests.mirrors.languages import rust

BASELINE = "derived serde"

_FIRST_RELEASE = "31623d6"
_MANIFEST = """\
[package]
name = "program"
version = "0.0.0"
edition = "2021"

[dependencies]
ahp-types = { path = "rust" }
serde = { version = "1", features = ["derive"] }
serde_json = "1"
"""


def build(generated: Path, folder: Path) -> Command:
    rust.install()
    rust.use_local_crates(folder)
    program = folder / "program"
    shutil.copytree(generated / "rust", program / "rust")
    (program / "Cargo.toml").write_text(_MANIFEST)
    (program / "src").mkdir()
    shutil.copy(Path(__file__).parent / "programs/rust.rs", program / "src/main.rs")
    rust.cargo(program, "build", "--release")
    return [program / "target/release/program"]


def more(folder: Path) -> list[Comparison]:
    rust.use_local_crates(folder)
    ours = _time_build(shutil.copytree(REPO / "generated/rust", folder / "crate"))
    first = _time_build(generated_at(_FIRST_RELEASE, folder) / "rust")
    return [Comparison("rust: release build", ours, _FIRST_RELEASE, first, Target("at most", 0.5))]


def _time_build(crate: Path) -> Time:
    """The crate alone, once its dependencies are built."""
    rust.cargo(crate, "build", "--release", "--package=serde_json")
    before, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    rust.cargo(crate, "build", "--release")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Time(time.perf_counter() - wall, cpu)
