description: Reproduce a bug in a failing test, fix it, prove the fix and have it reviewed.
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
          Reproduce this bug in a test. Someone else will fix it.

          {{ inputs.task }}

          {% if baseline.ok -%}
          Trace the bug to its cause, then add the smallest test that fails because of it, in the style and place of the tests around it. Assert the right behaviour through the public interface, so that any sound fix passes and one that only special-cases the report does not. Leave the existing tests as they are. If the code already behaves correctly, answer `blocked` and say what you tried.
          {%- else -%}
          The tests already fail, with the output below. If this bug is why, trace it to its cause and quote the failing test; add a test only for a part of the report that none covers. If they fail for another reason, leave that failure alone and add the smallest test that fails because of this bug. If that failure keeps your test from being run or reported, answer `blocked` and suggest a narrower command for `-i test=`.

          <output>
          {{ baseline.tail }}
          </output>
          {%- endif %}

          `cause` is the mechanism in a sentence or two, `where` quotes the faulty code, and `test` quotes the failing assertion.
        write: ["{{ project.data.testFiles }}"]
        checks: [{ run: ["{{ project.data.test }}"], expect: fail }]
        tests: { run: ["{{ project.data.test }}"], files: "{{ inputs.testFiles }}", onLook: accept }
        output: { cause: string, where: fact, test: fact }

  # With an unknown runner any edit of a test file is UNCHECKED, and that alone is no reason to wait for a person.
  - name: lost
    when: reproduce.proof.findings.exists(finding, has(finding.why))
    script: shared/say.mjs
    with:
      text: |
        The reproduction takes out or rewrites existing tests.
        {% for finding in reproduce.proof.findings %}{% if finding.why %}
        {{ finding.code }} {{ finding.test | default: finding.file }}: {{ finding.message }}
        The worker says: {{ finding.why }}
        {% endif %}{% endfor %}
    humanConfirm: true

  - name: scope
    script: fix/scope.mjs
    with:
      testFiles: "{{ inputs.testFiles }}"
      codeFiles: "{{ project.data.codeFiles }}"
      changed: "{{ red.changed }}"
      diff: "{{ red.diff }}"

  - name: patch
    use: shared/patch.yaml
    with:
      task: |
        Fix this bug: {{ inputs.task }}

        It is reproduced by the test at {{ reproduce.data.test.file }}:{{ reproduce.data.test.startLine }}.
      brief: |
        The test's author puts the cause at {{ reproduce.data.where.file }}:{{ reproduce.data.where.startLine }}: {{ reproduce.data.cause }}

        Confirm that, then make the smallest change that removes the cause for every input, not only the tested ones. Look for the same mistake in sibling code. Tidy nothing else. If an older test asserts the bug, correct it. If the reproduction itself is wrong, or the test to correct is outside your scope, answer `blocked` and say why.
      scope: "{{ scope.data }}"
      testCommand: "{{ project.data.test }}"
      testFiles: "{{ inputs.testFiles }}"
      mustPass: "{{ baseline.ok }}"
      earlier: "{{ red.diff }}"
      before: "{{ red.before }}"
      rounds: "{{ inputs.rounds }}"
      severity: "{{ inputs.severity }}"
      reviewer: "{{ inputs.reviewer }}"

  - name: result
    script: shared/say.mjs
    with:
      text: |
        Cause: {{ reproduce.data.cause }}
        Reproduced at: {{ reproduce.data.test.file }}:{{ reproduce.data.test.startLine }}
        Failed before the fix, and passed with it: {{ patch.phases.rounds.results[0].author.proof.fixed | join: ", " | default: "no test" }}
        Fixed in: {{ patch.changed | join: ", " }}

        {{ patch.output }}
