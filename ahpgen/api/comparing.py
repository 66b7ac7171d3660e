"""`diff`: read two sides, and judge what changed between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeAlias, Unpack

from ahpgen.api.reading import read_options
from ahpgen.api.settings import PathLike, Reading, Sources, resolve_config, source_paths
from ahpgen.comparison.compare import compare
from ahpgen.comparison.findings import Finding
from ahpgen.comparison.rules import Impact
from ahpgen.config import Config, find_config
from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.ir import Protocol
from ahpgen.release.revisions import Revision, at_commit, last_release, on_disk
from ahpgen.release.verdict import Verdict, judge
from ahpgen.report.formats import FORMATS
from ahpgen.sources import display_path
from ahpgen.targets import generated_names

Side: TypeAlias = Sources | Protocol
"""Sources, `git:REF` for the configured sources at a commit, or a protocol from `load`."""

_GIT = "git:"
_FAILING: Mapping[str, Impact | None] = {
    "wire": Impact.WIRE,
    "code": Impact.CODE,
    "any": Impact.COMPATIBLE,
    "never": None,
}


@dataclass(frozen=True)
class DiffResult:
    """What changed, and whether that is allowed."""

    verdict: Verdict
    warnings: tuple[Diagnostic, ...]

    @property
    def findings(self) -> Sequence[Finding]:
        """Every change, then whatever the version gate found."""
        return (*self.verdict.findings, *(self.verdict.gate or ()))

    @property
    def ok(self) -> bool:
        """Whether no finding reaches `fail_on`, other than those that the config accepts."""
        return not self.verdict.failed

    def __bool__(self) -> bool:
        """So that `assert diff()` can fail."""
        return self.ok

    def report(self, format: Literal["text", "json", "markdown", "github"] = "text") -> str:
        """What the command prints."""
        return "\n".join(FORMATS[format](self.verdict))


def diff(
    old: Side | None = None,
    new: Side | None = None,
    *,
    config: PathLike | Config | None = None,
    fail_on: Literal["wire", "code", "any", "never"] = "wire",
    version_gate: bool = False,
    **reading: Unpack[Reading],
) -> DiffResult:
    """Say what the change from `old` to `new` breaks, and for whom.

    `old` defaults to the changelog's last release, and `new` to the config's sources.
    """
    if fail_on not in _FAILING:
        message = f"`fail_on` must be one of {', '.join(_FAILING)}, not {fail_on!r}"
        raise InputError(Diagnostic(message))
    old, new = _checked(old, "OLD"), _checked(new, "NEW")
    settings = resolve_config(None, config or _stand_in_config(old, new), **reading)
    before, after = read_revisions(old, new, settings)
    verdict = judge(
        before,
        after,
        settings.accepted,
        line=_FAILING[fail_on],
        gate=version_gate,
        changes=find_changes(before, after, settings),
    )
    unused = (
        Diagnostic(
            f"nothing matches the accepted `{each.rule}` at `{each.at}`",
            hint="Take it out of `diff.accept` once the break is released.",
            severity="warning",
        )
        for each in verdict.unused
    )
    return DiffResult(verdict, tuple(dict.fromkeys([*before.warnings, *after.warnings, *unused])))


def find_changes(old: Revision, new: Revision, config: Config) -> list[Finding]:
    """Every change that matters to the users of the configured targets."""
    names = {
        target: [generated_names(target, side.protocol, options) for side in (old, new)]
        for target in config.targets
        for options in [config.target_options(target)]
    }
    closed = bool(config.settings.get("schema", {}).get("closed"))
    return compare(old.protocol, new.protocol, closed=closed, names=names)


def read_revisions(old: Side | None, new: Side | None, config: Config) -> tuple[Revision, Revision]:
    """Read both sides, and report the problems of both in one run."""
    revisions: list[Revision] = []
    errors: list[InputError] = []
    for side, name in ((old, "OLD"), (new, "NEW")):
        try:
            revisions.append(_read(_checked(side, name), config, is_old=name == "OLD"))
        except InputError as error:
            errors.append(error)
    if errors:
        both = InputError(*dict.fromkeys(each for error in errors for each in error.diagnostics))
        if any(error.skipping for error in errors):
            lenient = replace(config, read=replace(config.read, skip_unsupported=True))
            both.skipping = lambda: read_revisions(old, new, lenient)
        raise both
    return revisions[0], revisions[1]


_Checked: TypeAlias = Protocol | tuple[Path, ...] | str | None
"""Text is now always `git:REF`."""


def _checked(side: Side | None, name: str) -> _Checked:
    if side in ("", _GIT):
        hint = "Name a source, or a commit as in git:main."
        raise InputError(Diagnostic(f"{name} is empty", hint=hint))
    if side is None or isinstance(side, Protocol):
        return side
    return side if isinstance(side, str) and side.startswith(_GIT) else source_paths(side)


def _stand_in_config(old: _Checked, new: _Checked) -> Config | None:
    """Two sides that are both at hand need no config, and named sources can stand in for one."""
    named = [side for side in (old, new) if isinstance(side, tuple)]
    if all(isinstance(side, tuple | Protocol) for side in (old, new)):
        return resolve_config(named[-1] if named else "protocol", None)
    if named and new is not None and not find_config(Path.cwd()):
        return resolve_config(named[-1], None)
    return None


def _read(side: _Checked, config: Config, *, is_old: bool) -> Revision:
    if isinstance(side, Protocol):
        return Revision("old" if is_old else "new", side)
    if isinstance(side, str):
        return at_commit(side.removeprefix(_GIT), config, read_options(config), is_old=is_old)
    if side:
        config = replace(config, sources=side)
    if side or not is_old:
        return on_disk(config.sources, read_options(config), is_old=is_old)
    if found := last_release(config, read_options(config)):
        return found
    message = f"no release to compare with: {display_path(config.changelog)} has no dated heading"
    hint = "Name the old side, as in `ahpgen diff git:main`, or commit a release."
    raise InputError(Diagnostic(f"{message} in git", hint=hint))
