"""`diff`: read two sides, and judge what changed between them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeAlias, Unpack

from ahpgen.api.reading import read_options
from ahpgen.api.settings import PathLike, Reading, Sources, resolve_config, source_paths
from ahpgen.comparison.compare import compare
from ahpgen.comparison.findings import Finding
from ahpgen.comparison.rules import Impact
from ahpgen.config import Config, find_config, load_config
from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.ir import Protocol
from ahpgen.release.revisions import Revision, at_commit, last_release, on_disk, uncompared_packages
from ahpgen.release.verdict import PROTECTED, Verdict, judge
from ahpgen.report.formats import FORMATS
from ahpgen.sources import display_path
from ahpgen.targets import AVAILABLE_TARGETS, generated_names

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
    protect: Literal["clients", "hosts", "both"] | None = None,
    version_gate: bool = False,
    **reading: Unpack[Reading],
) -> DiffResult:
    """Say what the change from `old` to `new` breaks, and for whom.

    `old` defaults to the changelog's last release, and `new` to the config's sources.
    `protect` says whose old versions must keep working, in place of the config's `diff.protect`.
    """
    _check_choice("fail_on", fail_on, _FAILING)
    old = _checked(old, "OLD")
    new = _checked(new, "NEW")
    settings = resolve_config(None, config or _stand_in_config(old, new), **reading)
    if protect is not None:
        _check_choice("protect", protect, PROTECTED)
        settings = replace(settings, protect=protect)
    comparer = Comparer(settings, reading)
    verdict = comparer.judge(*comparer.read_both(old, new), _FAILING[fail_on], gate=version_gate)
    return DiffResult(verdict, verdict.warnings)


def _check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(Diagnostic(f"`{name}` must be one of {', '.join(choices)}, not {value!r}"))


@dataclass(frozen=True)
class Comparer:
    """The steps of `diff`, which the changelog's commands share."""

    config: Config
    flags: Reading
    """They are in `config` already, and also apply to the config of a commit."""

    def judge(
        self, old: Revision, new: Revision, line: Impact | None = Impact.WIRE, *, gate: bool = False
    ) -> Verdict:
        config = self.config
        names = {
            target: [generated_names(target, side.protocol, options) for side in (old, new)]
            for target in config.targets
            for options in [config.target_options(target)]
        }
        closed = bool(config.settings.get("schema", {}).get("closed"))
        changes = compare(old.protocol, new.protocol, closed=closed, names=names)
        changes += uncompared_packages(old, new)
        return judge(old, new, changes, config, line=line, gate=gate)

    def read_both(self, old: Side | None, new: Side | None) -> tuple[Revision, Revision]:
        """The problems of both sides are reported in one run."""
        revisions: list[Revision] = []
        errors: list[InputError] = []
        for side, name in ((old, "OLD"), (new, "NEW")):
            try:
                revisions.append(self.read(side, is_old=name == "OLD"))
            except InputError as error:
                errors.append(error)
        if errors:
            both = InputError(*dict.fromkeys(it for error in errors for it in error.diagnostics))
            if any(error.skipping for error in errors):
                config = resolve_config(None, self.config, skip_unsupported=True)
                lenient = Comparer(config, self.flags | Reading(skip_unsupported=True))
                both.skipping = lambda: lenient.read_both(old, new)
            raise both
        return revisions[0], revisions[1]

    def read(self, side: Side | None, *, is_old: bool) -> Revision:
        config = self.config
        checked = _checked(side, "OLD" if is_old else "NEW")
        if isinstance(checked, Protocol):
            return Revision("old" if is_old else "new", checked)
        if isinstance(checked, str):
            ref = checked.removeprefix(_GIT)
            return at_commit(ref, _for_reading(config), self._read_past_config, is_old=is_old)
        if checked or not is_old:
            config = replace(config, sources=checked or config.sources)
            return on_disk(_for_reading(config), is_old=is_old)
        if found := self.last_release():
            return found
        problem = f"{display_path(config.changelog)} has no dated heading in git"
        hint = "Name the old side, as in `ahpgen diff git:main`, or commit a release."
        raise InputError(Diagnostic(f"no release to compare with: {problem}", hint=hint))

    def last_release(self) -> Revision | None:
        return last_release(_for_reading(self.config), self._read_past_config)

    def _read_past_config(self, file: Path) -> Config:
        config = load_config(file, targets=AVAILABLE_TARGETS, is_past=True)
        return _for_reading(resolve_config(None, config, **self.flags))


def _for_reading(config: Config) -> Config:
    return replace(config, read=read_options(config))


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
