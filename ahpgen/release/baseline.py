"""Find the last release: the commit that gave the changelog its newest dated heading."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ahpgen.config.model import DEFAULT_CHANGELOG
from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.history.moves import Past
from ahpgen.history.repository import Repository
from ahpgen.release.changelog import Changelog
from ahpgen.sources import decode_source


class Release(NamedTuple):
    version: str
    commit: str


def find_release(changelog: Path, config_file: Path | None) -> Release | None:
    """Follows the changelog through its moves, none of which is a release."""
    history = _History(Repository(changelog.resolve()), config_file)
    if history.repository.commit("HEAD") is None:
        return None
    if not history.repository.holds("HEAD", changelog) and changelog.is_file():
        versions = _released(changelog.read_bytes())
        changelog = history.earlier_name(changelog, versions, "HEAD", None) or changelog
    versions = history.released("HEAD", changelog)
    return Release(versions[0], history.dating(versions[0], changelog)) if versions else None


class _History(NamedTuple):
    repository: Repository
    config_file: Path | None

    def released(self, commit: str, changelog: Path) -> list[str]:
        return _released(self.repository.read(commit, changelog))

    def dating(self, version: str, changelog: Path, until: str = "HEAD") -> str:
        commits = self.repository.commits_mentioning(version, changelog, until)
        commit = next((each for each in commits if version in self.released(each, changelog)), None)
        if commit is None or self.repository.is_cut_off(commit):
            hint = "Run `git fetch --unshallow`, or name the baseline: `ahpgen diff git:REF`."
            message = f"cannot find the commit that released {version}"
            raise InputError(Diagnostic(message, hint=hint))
        parent = self.repository.commit(f"{commit}^")
        if parent and (earlier := self.earlier_name(changelog, [version], parent, commit)):
            return self.dating(version, earlier, parent)
        return commit

    def earlier_name(
        self, changelog: Path, versions: list[str], before: str, after: str | None
    ) -> Path | None:
        """The file that had dated one of these versions already, under another name."""
        for path in self._candidates(changelog, before, after):
            with suppress(InputError):
                if set(versions) & set(self.released(before, path)):
                    return path
        return None

    def _candidates(self, changelog: Path, before: str, after: str | None) -> Iterator[Path]:
        # By content and not by git's guess at renames, which a rewrite in the same commit defeats.
        yield from Past(self.repository, before, self.config_file).configured("changelog", "file")
        if self.config_file and self.config_file.resolve().is_relative_to(self.repository.root):
            yield self.config_file.with_name(DEFAULT_CHANGELOG)
        texts = (changelog.suffix, ".md", ".txt", "")
        yield from (each for each in self.repository.deleted(before, after) if each.suffix in texts)


def _released(content: bytes) -> list[str]:
    return Changelog(decode_source("the changelog", content)).released
