- id: continuation-guard
  name: continuation-guard
  description: Validates the continuation.json sidecars that are being committed.
  entry: hooks/pre-commit
  language: script
  stages: [pre-commit, pre-merge-commit]
  # The framework's file list leaves out symlinks and deletions, so the script asks Git itself.
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0

- id: continuation-guard-push
  name: continuation-guard
  description: Validates the sidecars that a push publishes for the first time, and searches their history for credentials.
  entry: hooks/pre-push
  language: script
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
