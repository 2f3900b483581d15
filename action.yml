name: harness-verify
description: Check that citations quote their files truly, and prove a pull request by its tests. Faults are annotated.
inputs:
  workspace:
    description: The folder whose documents are checked, where their cited paths start, and where the tests run.
    default: .
  verify:
    description: With false, no citation is checked. The action still puts harness-agent and harness-verify on PATH.
    default: "true"
  change:
    description: With true, the pull request is proved by its tests. Install the project's packages first.
    default: "false"
  base:
    description: With change, the branch or commit to compare with. By default, that of the pull request or merge queue.
    default: ""
  test:
    description: With change, the test command. By default, it comes from the base's configuration or files.
    default: ""
  report:
    description: With change, a glob of the JUnit XML or TAP files that the command writes.
    default: ""
  prove:
    description: With true, a change to the code fails unless some test needs it.
    default: "false"
  on-look:
    description: Whether the step should fail or pass when the verdict is look. The findings are annotated either way.
    default: fail
outputs:
  verdict:
    description: With change, one of holds, look and fails. Empty if the tests could not be run.
    value: ${{ steps.proof.outputs.verdict }}
runs:
  using: composite
  steps:
    - name: Install harness-kit
      shell: bash
      run: |
        node "$GITHUB_ACTION_PATH/scripts/setup.js"
        bin="$RUNNER_TEMP/harness-kit-bin"
        mkdir -p "$bin"
        for name in harness-agent harness-verify; do
          chmod +x "$GITHUB_ACTION_PATH/bin/$name.js"
          ln -sf "$GITHUB_ACTION_PATH/bin/$name.js" "$bin/$name"
        done
        echo "$bin" >> "$GITHUB_PATH"
    - name: Check citations
      if: inputs.verify != 'false'
      shell: bash
      env:
        HK_WORKSPACE: ${{ inputs.workspace }}
      run: harness-verify --all --format github --workspace "$HK_WORKSPACE"
    - name: Prove the change
      id: proof
      if: ${{ !cancelled() && inputs.change != 'false' }}
      shell: bash
      env:
        HK_WORKSPACE: ${{ inputs.workspace }}
        HK_CHANGE: ${{ inputs.change }}
        HK_BASE: ${{ inputs.base }}
        HK_EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        HK_TEST: ${{ inputs.test }}
        HK_REPORT: ${{ inputs.report }}
        HK_PROVE: ${{ inputs.prove }}
        HK_ON_LOOK: ${{ inputs.on-look }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action-change.sh"
