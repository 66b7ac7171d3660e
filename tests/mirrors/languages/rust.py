"""Rust: one workspace with a crate for each suite, built offline against Debian's serde."""

import html
import re
import shutil
from pathlib import Path

from ahpgen import ir
from ahpgen.backend.unions import variant_names
from ahpgen.pipeline import load_protocol
from ahpgen.targets.rust.names import RUST, Names, module_name
from tests.mirrors.corpus import UNKNOWN_VARIANT, Suite
from tests.mirrors.harness import Limit, write_mirror
from tests.mirrors.toolchains import CACHE, install_from_conda, installing, run
from tests.support import REPO

LIMITS = {
    Limit.FRACTION_IN_INTEGER,
    Limit.PAST_64_BITS,
    Limit.LONE_SURROGATE,
    Limit.SURROGATE_IN_KEY,
}

_DRIVERS = Path(__file__).parent.parent / "drivers"
_MIRROR_CRATES = ("serde", "serde-json", "itoa", "ryu")
_USER_CRATES = (
    "serde-derive",
    "proc-macro2",
    "quote",
    "syn",
    "unicode-ident",
    "serde-cbor",
    "half",
)
_API_SUITES = ("ahp_types", "awkward", "pets", "unions")


def install():
    if not shutil.which("cargo"):
        install_from_conda("rust", "rust")
    with installing("rust-registry") as folder:
        if folder:
            packages = [f"librust-{name}-dev" for name in _MIRROR_CRATES + _USER_CRATES]
            listed = run("apt-cache", "depends", *packages)
            # Later releases of Debian have split or added crates.
            packages += re.findall(r"Depends: (librust-(?:serde-core|memchr|zmij)-dev)", listed)
            run("apt-get", "download", *packages, cwd=folder)
            for package in folder.glob("*.deb"):
                run("dpkg-deb", "--extract", package, folder)


def build(suites, folder):
    hostile = Suite("hostile", load_protocol([_DRIVERS / "rust_names.ts"]))
    for suite in (*suites, hostile):
        write_mirror("rust", suite, folder / "crates" / suite.package)
    _write_package(folder / "driver", [suite.package for suite in suites])
    _write(folder / "driver/src/main.rs", (_DRIVERS / "rust.rs").read_text())
    _write(folder / "driver/src/suites.rs", _suites_module(suites))
    _write_package(folder / "api", _API_SUITES)
    for name in ("api", "user"):
        _write(folder / f"api/tests/{name}.rs", (_DRIVERS / f"rust_{name}.rs").read_text())
    manual = (REPO / "docs/mirrors/rust.md").read_text()
    _write(folder / "api/src/main.rs", re.search(r"```rust\n(.*?)```", manual, re.DOTALL)[1])
    _write(
        folder / "Cargo.toml",
        '[workspace]\nmembers = ["api", "driver", "crates/*"]\nresolver = "2"\n'
        "[profile.dev]\ndebug = false\nincremental = false\n",
    )
    use_local_crates(folder)

    cargo(folder, "build", "--package=driver")
    linter = "clippy" if "clippy" in cargo(folder, "--list") else "check"
    cargo(folder, linter, "--workspace", "--exclude=driver")
    documented = [f"--package={name}" for name in ("ahp-types", "awkward", "hostile", "mcp")]
    cargo(folder, "doc", "--no-deps", *documented)
    page = next(folder.glob("target/doc/ahp_types/*/struct.ChatDeltaAction.html"))
    shown = html.unescape(re.sub("<.*?>", "", page.read_text(encoding="utf-8")))
    assert 'Tag: "type": "chat/delta"' in shown
    assert 'Wire key: "turnId"' in shown
    assert "running 0 tests" in cargo(folder, "test", "--doc", "--package=hostile")
    cargo(folder, "run", "--package=api")
    for features in ([], ["--features=exact-numbers"]):
        cargo(folder, "test", "--package=api", "--test=api", "--test=user", *features)
    return [folder / "target/debug/driver"]


def use_local_crates(folder):
    _write(
        folder / ".cargo/config.toml",
        '[net]\noffline = true\n[source.crates-io]\nreplace-with = "debian"\n'
        f'[source.debian]\ndirectory = "{CACHE}/rust-registry/usr/share/cargo/registry"\n',
    )


def cargo(folder, *arguments):
    env = {"RUSTFLAGS": "-Dwarnings", "RUSTDOCFLAGS": "-Dwarnings", "CARGO_TARGET_DIR": "target"}
    conda = [] if shutil.which("cargo") else ["micromamba", "run", "--prefix", CACHE / "rust"]
    return run(*conda, "cargo", "--quiet", *arguments, cwd=folder, env=env)


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def _write_package(folder, packages):
    crates = {module_name(each).replace("_", "-"): each for each in packages}
    features = [f"{crate}/exact-numbers" for crate in crates]
    lines = [
        f'[package]\nname = "{folder.name}"\nversion = "0.0.0"\nedition = "2021"',
        f"[features]\nexact-numbers = {features}",
        '[dependencies]\nserde = { version = "1", features = ["derive"] }',
        'serde_json = "1"\nserde_cbor = "0.11"',
        *(f'{crate} = {{ path = "../crates/{package}" }}' for crate, package in crates.items()),
    ]
    _write(folder / "Cargo.toml", "\n".join(lines) + "\n")


def _suites_module(suites):
    lines = ["use crate::{check, every_route, Check};", "pub static SUITES: &[&[Check]] = &["]
    for suite in suites:
        crate, names = module_name(suite.package), Names(suite.protocol).types
        lines.append("&[")
        for each in suite.protocol.types.values():
            path = f"{crate}::{names[each.name]}"
            read = f"{crate}::from_str::<{path}>"
            if suite.package == "exact":
                lines.append(f"every_route::<{path}>,")
            else:
                lines.append(f"|text| check(text, {read}, {_variant_of(path, each)}),")
        lines.append("],")
    return "\n".join([*lines, "];\n"])


def _variant_of(path, declaration):
    if not isinstance(declaration, ir.Union):
        return '|_| ""'
    labels = {
        variant: index
        for index, variant in enumerate(RUST.variants.each(variant_names(declaration)))
    }
    if declaration.open:
        labels["Unknown"] = UNKNOWN_VARIANT
    arms = (f'{path}::{variant} {{ .. }} => "{label}",' for variant, label in labels.items())
    return f"|value| match *value {{ {' '.join(arms)} }}"
