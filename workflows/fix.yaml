description: Reproduce a bug in a failing test, fix it without touching the tests, and have the fix reviewed.
inputs:
  task: { description: What is broken }
  test: { type: command, description: Runs the tests. Found from the project's files by default, default: null }
  testFiles: { type: list, description: Globs of the tests and of what configures them, default: null }
  rounds: { type: number, description: The most rounds of patch and review, default: 3 }
  severity: { description: The mildest finding that blocks, default: high }
  reviewer: { description: The executor that reviews, default: null }
phases:
  - name: project
    script: shared/project.mjs
    with: { test: "{{ inputs.test }}", testFiles: "{{ inputs.testFiles }}", needsTests: true }

  - name: baseline
    command: ["{{ project.data.test }}"]
    continueOnFailure: true

  - name: red
    write: ["**"]
    phases:
      - name: reproduce
        prompt: |
          Reproduce this bug in a test. Someone else will fix it, and will not be able to change your test.

          {{ inputs.task }}

          {% if baseline.ok -%}
          Trace the bug to its cause, then add the smallest test that fails because of it, in the style and place of the tests around it. Assert the right behaviour through the public interface, so that any sound fix passes and one that only special-cases the report does not. Run it and read the failure: it must be your assertion, not an import or syntax error. Leave the existing tests as they are. If the code already behaves correctly, answer `blocked` and say what you tried.
          {%- else -%}
          The tests already fail, with the output below. If this bug is why, trace it to its cause and quote the failing test; add a test only for a part of the report that none covers. If they fail for any other reason, no fix could be proved: answer `blocked`, name that failure, and suggest a narrower command for `-i test=`.

          <output>
          {{ baseline.tail }}
          </output>
          {%- endif %}

          `cause` is the mechanism in a sentence or two, `where` quotes the faulty code, and `test` quotes the failing assertion.
        write: ["{{ project.data.testFiles }}"]
        checks: [{ run: ["{{ project.data.test }}"], expect: fail }]
        output: { cause: string, where: fact, test: fact }

  - name: patch
    use: shared/patch.yaml
    with:
      task: |
        Fix this bug: {{ inputs.task }}

        It is reproduced by the test at {{ reproduce.data.test.file }}:{{ reproduce.data.test.startLine }}.
      brief: |
        The test's author puts the cause at {{ reproduce.data.where.file }}:{{ reproduce.data.where.startLine }}: {{ reproduce.data.cause }}

        Confirm that, then make the smallest change that removes the cause for every input, not only the tested ones. Look for the same mistake in sibling code. Tidy nothing else. If the test itself is wrong, answer `blocked` and say why.
      scope: "{{ project.data.codeFiles }}"
      testCommand: "{{ project.data.test }}"
      rounds: "{{ inputs.rounds }}"
      severity: "{{ inputs.severity }}"
      reviewer: "{{ inputs.reviewer }}"

  - name: result
    script: shared/say.mjs
    with:
      text: |
        Cause: {{ reproduce.data.cause }}
        Test: {{ reproduce.data.test.file }}:{{ reproduce.data.test.startLine }} failed before the fix and passes now.
        Fixed in: {{ patch.changed | join: ", " }}

        {{ patch.output }}
