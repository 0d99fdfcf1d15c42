# The hooks always run and take no file names: a commit that only deletes a profile or a script names no file that
# exists, and it is just the commit that breaks something. --tracked hides the files that are not being committed.
- id: engram-lint
  name: engram-lint
  description: Say what Claude Code, Codex, Copilot, Cursor, Devin CLI and Gemini CLI will really do with the agent files in this commit.
  entry: engram-lint --tracked
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: engram-lint-fix
  name: engram-lint --fix
  description: Apply the fixes that have only one possible meaning, and report what is left.
  entry: engram-lint --tracked --fix
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: engram-lint-guards
  name: engram-lint --run-guards
  description: As engram-lint, and run this repository's guards to prove its expectations.
  entry: engram-lint --tracked --run-guards
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
