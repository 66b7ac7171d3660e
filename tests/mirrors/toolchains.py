"""Installs the mirrors' compilers outside the repository: `python -m tests.mirrors.toolchains`."""

import importlib
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ahpgen-tests"
LANGUAGES = sorted(path.stem for path in (Path(__file__).parent / "languages").glob("[a-z]*.py"))


def language(name):
    return importlib.import_module(f"tests.mirrors.languages.{name}")


def run(*command, cwd=None, env=None):
    """Run a build step with `env` added to the environment, and return what it printed."""
    done = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    assert done.returncode == 0, f"{command[0]} failed:\n{done.stdout[:6000]}"
    return done.stdout


@contextmanager
def installing(name):
    """Yield an empty folder to fill, or `None` if an earlier run finished filling it."""
    folder, marker = CACHE / name, CACHE / f"{name}.installed"
    if marker.exists() and folder.is_dir():
        yield None
        return
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    yield folder
    marker.touch()


def install_from_conda(name, *specs):
    """Install conda-forge packages into `CACHE / name`."""
    with installing(name) as folder:
        if folder:
            assert shutil.which("micromamba"), f"installing {name} needs micromamba on PATH"
            folder.rmdir()
            run("micromamba", "create", "--yes", "--prefix", folder, "-c", "conda-forge", *specs)


if __name__ == "__main__":
    for each in sys.argv[1:] or LANGUAGES:
        print(f"installing the compiler for {each}", flush=True)
        language(each).install()
