name: engram-lint
description: Annotate a pull request with what Devin CLI, Codex and Claude Code will really do with its agent files.
branding:
  icon: check-circle
  color: purple

inputs:
  args:
    description: Paths and options for engram-lint, separated by spaces.
    default: "."

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install engram-lint
      shell: bash
      # Outside the checkout, so that Python imports nothing from the pull request.
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv engram-lint
        PATH="$PWD/engram-lint/bin:$PWD/engram-lint/Scripts:$PATH" python -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Lint
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
      run: |
        read -r -a words <<< "${ARGS//$'\n'/ }"
        scripts=$(cd "$RUNNER_TEMP/engram-lint" && pwd)
        PATH="$scripts/bin:$scripts/Scripts:$PATH" engram-lint --format github "${words[@]}"
