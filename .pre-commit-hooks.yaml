- id: ahpgen-check
  name: generated code is up to date
  description: Fails if ahpgen's output differs from its sources, or if git does not track a part of it.
  entry: ahpgen check --tracked
  language: python
  pass_filenames: false
  # A commit that only deletes a source matches no file pattern, yet it can cause drift.
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: ahpgen-version-gate
  name: the protocol's version allows its changes
  description: Fails on a wire break since the last release without a version bump, or a new action without @since.
  entry: ahpgen diff --version-gate
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: ahpgen-changelog
  name: change fragments are valid
  description: Fails on a malformed fragment, or if the protocol's version has no heading in the changelog.
  entry: ahpgen changelog check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
