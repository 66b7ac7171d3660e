"""Read sources as they were at a commit. The work tree and the index are left alone."""

import os
import posixpath
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.output.files import scratch_tree
from ahpgen.pipeline import SCHEMA_SUFFIXES, TYPESCRIPT_SUFFIXES
from ahpgen.sources import MAX_SOURCE_BYTES, display_path

_SUFFIXES = (*TYPESCRIPT_SUFFIXES, ".tsx", *SCHEMA_SUFFIXES)
# Git starts hooks with these, and they hold only for the folder that the hook starts in.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_LINK, _SUBMODULE = b"120000", b"160000"


class Repository:
    def __init__(self, inside: Path) -> None:
        self.root = next(each for each in (inside, *inside.parents) if each.is_dir())
        self.root = Path(os.fsdecode(self._git("rev-parse", "--show-toplevel").rstrip(b"\r\n")))
        self.root = self.root.resolve()

    def _git(self, *arguments: str, given: bytes = b"", may_fail: bool = False) -> bytes:
        environment = {key: on for key, on in os.environ.items() if key not in _HOOK_VARIABLES}
        command = ["git", "--literal-pathspecs", *arguments]
        try:
            done = subprocess.run(
                command,
                cwd=self.root,
                env=environment,
                input=given,
                capture_output=True,
                check=False,
            )
        except OSError as error:
            raise InputError(Diagnostic(f"cannot run git: {error.strerror}")) from None
        if done.returncode and not may_fail:
            reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            message = f"cannot read the git history of {display_path(self.root)}"
            raise InputError(Diagnostic(message, hint=f"git: {reason}"))
        return b"" if done.returncode else done.stdout

    def commit(self, ref: str) -> str | None:
        def resolved(name: str) -> str:
            arguments = ("rev-parse", "--verify", "--quiet", "--end-of-options", name)
            return self._git(*arguments, may_fail=True).decode().strip()

        # In two steps, since `:/text` would take the suffix for more text.
        found = resolved(ref)
        return (found.isalnum() and resolved(f"{found}^{{commit}}")) or None

    def relative(self, path: Path) -> str:
        resolved = path.resolve()
        if not resolved.is_relative_to(self.root):
            raise InputError(Diagnostic(f"{display_path(path)} is outside the git repository"))
        return resolved.relative_to(self.root).as_posix()

    def read(self, commit: str, path: Path) -> bytes:
        """Empty if there was no such file."""
        return self._git("cat-file", "blob", f"{commit}:{self.relative(path)}", may_fail=True)

    def commits_mentioning(self, text: str, path: Path) -> list[str]:
        """Those that change a line of the file with this text in it, the oldest first."""
        pattern = "".join(each if each.isalnum() else "." for each in text)
        options = ("--reverse", "--topo-order", "--text", "--no-patch", "--no-show-signature")
        found = self._git("log", *options, "--format=%H", "-G", pattern, "--", self.relative(path))
        return found.decode().split()

    def is_cut_off(self, commit: str) -> bool:
        """Whether it has parents that a shallow clone left out."""
        header = self._git("cat-file", "commit", commit).partition(b"\n\n")[0]
        return b"\nparent " in header and self.commit(f"{commit}^") is None

    @contextmanager
    def copy(self, commit: str, sources: Sequence[Path]) -> Iterator[Path]:
        """A temporary copy of all that could be a source, since imports lead anywhere."""
        wanted = [self.relative(source) for source in sources]
        blobs: dict[str, tuple[bytes, bool]] = {}
        for entry in filter(None, self._git("ls-tree", "-r", "-l", "-z", commit).split(b"\0")):
            details, _, raw_name = entry.partition(b"\t")
            mode, _, blob, size = details.split()
            name = os.fsdecode(raw_name)
            is_source = any(_overlap(name, each) for each in wanted)
            if mode == _SUBMODULE:
                if is_source:
                    message = f"{name} is a submodule, whose files are not in this commit"
                    raise InputError(Diagnostic(message, hint="Compare two folders instead."))
                continue
            is_readable = mode == _LINK or name.lower().endswith(_SUFFIXES)
            if is_readable and _stays_inside(name) and (is_source or int(size) <= MAX_SOURCE_BYTES):
                blobs[name] = (blob, mode == _LINK)
        contents = dict(zip(blobs, self._blobs([blob for blob, _ in blobs.values()]), strict=True))
        links = {name: os.fsdecode(contents.pop(name)) for name, (_, link) in blobs.items() if link}
        links = {
            name: target
            for name, target in links.items()
            if _stays_inside(posixpath.normpath(posixpath.join(posixpath.dirname(name), target)))
        }
        # Packages are rarely committed, so those that are installed now stand in.
        for folder in {each for name in wanted for each in (Path(name), *Path(name).parents)}:
            if (packages := self.root / folder / "node_modules").is_dir():
                links[(folder / packages.name).as_posix()] = str(packages)
        with scratch_tree(contents, links) as root:
            yield root

    def _blobs(self, ids: list[bytes]) -> Iterator[bytes]:
        batch = self._git("cat-file", "--batch", given=b"".join(each + b"\n" for each in ids))
        start = 0
        for _ in ids:
            body = batch.index(b"\n", start) + 1
            size = batch[start:body].split()[-1]
            if not size.isdigit():
                raise InputError(Diagnostic("git lacks a file of that commit", hint="Fetch it."))
            start = body + int(size) + 1
            yield batch[body : start - 1]


def _overlap(one: str, two: str) -> bool:
    return Path(one).is_relative_to(two) or Path(two).is_relative_to(one)


def _stays_inside(name: str) -> bool:
    parts = name.replace("\\", "/").split("/")
    return not os.path.splitdrive(name)[0] and not {"", ".."} & set(parts)
