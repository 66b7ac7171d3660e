"""The questions that ahpgen asks git."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.sources import MAX_SOURCE_BYTES, display_path

# Git starts hooks with these, and they hold only for the folder that the hook starts in.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")


class Entry(NamedTuple):
    name: str
    mode: str
    id: str

    @property
    def is_link(self) -> bool:
        return self.mode == "120000"

    @property
    def is_submodule(self) -> bool:
        return self.mode == "160000"


class Repository:
    def __init__(self, inside: Path) -> None:
        self.root = next(each for each in (inside, *inside.parents) if each.is_dir())
        self.root = Path(self._text("rev-parse", "--show-toplevel")).resolve()

    def _git(
        self, *arguments: str, given: Sequence[str] = (), may_fail: bool = False, glob: bool = False
    ) -> bytes:
        environment = {key: on for key, on in os.environ.items() if key not in _HOOK_VARIABLES}
        try:
            done = subprocess.run(
                ["git", *([] if glob else ["--literal-pathspecs"]), *arguments],
                cwd=self.root,
                env=environment,
                input=os.fsencode("".join(f"{line}\n" for line in given)),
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

    def _text(self, *arguments: str, may_fail: bool = False) -> str:
        return os.fsdecode(self._git(*arguments, may_fail=may_fail)).rstrip("\r\n")

    def _fields(self, command: str, *arguments: str, glob: bool = False) -> list[str]:
        return os.fsdecode(self._git(command, "-z", *arguments, glob=glob)).split("\0")[:-1]

    def superproject(self) -> "Repository | None":
        root = self._text("rev-parse", "--show-superproject-working-tree")
        return Repository(Path(root)) if root else None

    def commit(self, ref: str) -> str | None:
        def resolved(name: str) -> str:
            options = ("--verify", "--quiet", "--end-of-options")
            return self._text("rev-parse", *options, name, may_fail=True)

        # In two steps, since `:/text` would take the suffix for more text.
        found = resolved(ref)
        return (found.isalnum() and resolved(f"{found}^{{commit}}")) or None

    def is_cut_off(self, commit: str) -> bool:
        """Whether it has parents that a shallow clone left out."""
        header = self._git("cat-file", "commit", commit).partition(b"\n\n")[0]
        return b"\nparent " in header and self.commit(f"{commit}^") is None

    def relative(self, path: Path) -> str:
        resolved = path.resolve()
        if not resolved.is_relative_to(self.root):
            raise InputError(Diagnostic(f"{display_path(path)} is outside the git repository"))
        return resolved.relative_to(self.root).as_posix()

    def ignores(self, path: Path) -> bool:
        name = f"./{self.relative(path)}"
        return bool(self._git("check-ignore", name, may_fail=True, glob=True))

    def holds(self, commit: str, path: Path) -> bool:
        return bool(self._fields("ls-tree", commit, "--", self.relative(path)))

    def read(self, commit: str, path: Path) -> bytes:
        """Empty if there was no such file."""
        return self._git("cat-file", "blob", f"{commit}:{self.relative(path)}", may_fail=True)

    def entries(self, commit: str) -> Iterator[Entry]:
        # Without sizes, for each of which a partial clone would go to its server.
        for line in self._fields("ls-tree", "-r", commit):
            details, _, name = line.partition("\t")
            mode, _, id_ = details.split()
            yield Entry(name, mode, id_)

    def contents(self, commit: str, ids: set[str]) -> dict[str, bytes]:
        """These files of a commit, by id. One that is too large to be a source is cut short."""
        objects = self._text("rev-list", "--objects", "--missing=print", "--no-walk", commit)
        if missing := ids & {line[1:] for line in objects.split("\n") if line[:1] == "?"}:
            # This makes a partial clone fetch them together, where `cat-file` asks one by one.
            self._git("pack-objects", "--stdout", "--window=0", given=sorted(missing))
        wanted = sorted(ids)
        batch = self._git("cat-file", "--batch", given=wanted)
        start = 0
        found = {}
        for id_ in wanted:
            body = batch.index(b"\n", start) + 1
            size = batch[start:body].split()[-1]
            if not size.isdigit():
                raise InputError(Diagnostic("git lacks a file of that commit", hint="Fetch it."))
            found[id_] = batch[body : body + min(int(size), MAX_SOURCE_BYTES + 1)]
            start = body + int(size) + 1
        return found

    def commits_mentioning(self, text: str, path: Path, until: str) -> list[str]:
        """Those that change a line of the file with this text in it, the oldest first."""
        pattern = "".join(each if each.isalnum() else "." for each in text)
        order = ("--reverse", "--topo-order", "--no-follow", "--no-renames")
        shown = ("--text", "--no-patch", "--no-show-signature", "--format=%H")
        name = self.relative(path)
        return self._text("log", *order, *shown, "-G", pattern, until, "--", name).split()

    def deleted(self, before: str, after: str | None) -> list[Path]:
        """Files that went between two commits, or since one."""
        command = ("diff-tree", "-r", before, after) if after else ("diff-index", before)
        names = self._fields(*command, "--name-only", "--diff-filter=D", "--")
        return [self.root / name for name in names]

    def moves_since(self, commit: str, patterns: Sequence[str]) -> dict[Path, Path]:
        """For each tracked file of such a name that has moved, where it was."""
        options = ("--find-renames", "--name-status", "--diff-filter=R")
        fields = self._fields("diff-index", *options, commit, "--", *patterns, glob=True)
        pairs = zip(fields[1::3], fields[2::3], strict=True)
        return {self.root / new: self.root / old for old, new in pairs}
