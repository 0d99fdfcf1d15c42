name: engram-lint
description: Annotate a pull request with what each coding agent will really do with its configuration files.
branding:
  icon: check-circle
  color: purple

inputs:
  args:
    description: Paths and options for engram-lint, separated by spaces.
    default: "."
  diff-base:
    description: A revision to compare with. What the change gives the agents then goes into the job summary.
    default: ""
  diff-fail-on:
    description: With "wider", the step fails on a wider or unknown change, and with "any" on any. It needs diff-base.
    default: ""

runs:
  using: composite
  steps:
    - name: Check the inputs
      if: ${{ inputs.diff-fail-on != '' && inputs.diff-base == '' }}
      shell: bash
      run: |
        echo "::error::diff-fail-on needs diff-base, the revision to compare with"
        exit 2

    - id: python
      uses: actions/setup-python@v7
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

    - name: Show what the change gives the agents
      # A failed lint does not hide it.
      if: ${{ inputs.diff-base != '' && !cancelled() }}
      shell: bash
      env:
        BASE: ${{ inputs.diff-base }}
        FAIL_ON: ${{ inputs.diff-fail-on }}
      run: |
        scripts=$(cd "$RUNNER_TEMP/engram-lint" && pwd)
        PATH="$scripts/bin:$scripts/Scripts:$PATH" \
          engram-lint diff "$BASE" --format markdown ${FAIL_ON:+--fail-on "$FAIL_ON"} >> "$GITHUB_STEP_SUMMARY"
