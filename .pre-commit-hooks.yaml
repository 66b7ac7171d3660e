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
