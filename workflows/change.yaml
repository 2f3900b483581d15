description: Specify and plan a change for your approval, carry it out test-first, verify it and archive the record.
inputs:
  task: { description: The change }
  test: { type: command, description: Runs the tests. Found from the project's files by default, default: null }
  testFiles: { type: list, description: Globs of the tests and of what configures them, default: null }
  rounds: { type: number, description: The most rounds of verification, default: 2 }
  reviewer: { description: The executor that verifies, default: null }
phases:
  - name: project
    script: shared/project.mjs
    with: { test: "{{ inputs.test }}", testFiles: "{{ inputs.testFiles }}", needsTests: true }

  # A failing test means something only if the rest pass.
  - name: baseline
    command: ["{{ project.data.test }}"]

  - name: record
    script: change/name.mjs
    with: { task: "{{ inputs.task }}" }

  - name: proposal
    write: [changes/**]
    phases:
      - name: spec
        prompt: |
          Specify this change, in {{ record.data.spec }}. Say what will be true, not how to build it.

          {{ inputs.task }}

          Read how the code behaves today. Then write, in at most a page: why the change is wanted, the requirements, what you assumed, and what is left out.

          Each requirement is one line of the form `- R1: When …, … .` It names a situation and a result that can be observed, with real values. Include the errors, and the present behaviour that is at risk and must stay.
        write: ["{{ record.data.spec }}"]
        checks: [[node, "{{ folders.workflow }}/change/check-record.mjs", "{{ record.data.spec }}"]]
        evidence: { changes: some }

      - name: plan
        prompt: |
          Plan the change specified in {{ record.data.spec }}, in {{ record.data.tasks }}. A person will approve both files, and then each task goes to a fresh worker.

          Begin with the approach and the interfaces, in a few lines. Then list the tasks in order, each one line of the form `- [ ] T1 (R1, R2): what to do, and in which files`. Every requirement belongs to a task.

          For each task, one worker writes a test that must fail, and another makes the whole suite pass. So a task is a slice of behaviour that does not exist before it, never "write the tests". End the line with `[no test]` only where no test could fail, as for documents or a pure refactoring.

          Amend the specification if planning shows it to be wrong. In your answer, repeat its requirements and assumptions for the person who approves.
        contextFiles: "{{ record.data.spec }}"
        write: ["{{ record.data.spec }}", "{{ record.data.tasks }}"]
        checks: [[node, "{{ folders.workflow }}/change/check-record.mjs", "{{ record.data.spec }}", "{{ record.data.tasks }}"]]
        evidence: { changes: some }
        humanConfirm: true

  # Read after the approval, so that the person's own edits count.
  - name: approved
    script: change/read.mjs
    with: { record: "{{ record.data }}" }

  - name: work
    write: ["**", "!changes/**"]
    phases:
      - name: tasks
        forEach: approved.data.tasks
        phases:
          - name: red
            when: item.tested
            prompt: |
              Write the tests for this task of the approved plan, and none for later tasks. Someone else will make them pass, and cannot change them.

              {{ item.id }} ({{ item.covers | join: ", " }}): {{ item.text }}

              Test those requirements through the interfaces that the plan names, in the style of the tests nearby. They must fail because the behaviour is missing, and pass for any sound implementation. Change an existing assertion only where the specification overrules it.
            contextFiles: ["{{ record.data.spec }}", "{{ record.data.tasks }}"]
            write: ["{{ project.data.testFiles }}", "!changes/**"]
            checks: [{ run: ["{{ project.data.test }}"], expect: fail, missingCode: true }]
            tests: { run: ["{{ project.data.test }}"], files: "{{ inputs.testFiles }}", onLook: accept }
            evidence: { changes: some }

          - name: green
            prompt: |
              Carry out this task of the approved plan, and no other.

              {{ item.id }} ({{ item.covers | join: ", " }}): {{ item.text }}
              {% if red.ok %}
              Its tests are in {{ red.changed | join: ", " }}. Meet the requirements, of which the tests are only samples. If a test contradicts the specification, answer `blocked` and say how.
              {% endif %}
            contextFiles: ["{{ record.data.spec }}", "{{ record.data.tasks }}"]
            write: ["{{ project.data.codeFiles }}", "!changes/**"]
            allow: [rm, mv]
            checks: [["{{ project.data.test }}"]]
            tests: { run: ["{{ project.data.test }}"], files: "{{ inputs.testFiles }}", prove: item.tested }
            evidence: { changes: some }

          - name: tick
            script: change/tick.mjs
            with: { file: "{{ record.data.tasks }}", id: "{{ item.id }}" }

      - name: verification
        repeat: { max: "{{ inputs.rounds }}", until: size(audit.data.gaps) == 0, exhausted: continue }
        phases:
          - name: mend
            when: round > 1
            prompt: |
              The specified change is built, but its verification found these gaps. Close them.

              {{ previous.audit.output }}
            contextFiles: "{{ record.data.spec }}"
            write: ["{{ project.data.codeFiles }}", "!changes/**"]
            checks: [["{{ project.data.test }}"]]
            tests: { run: ["{{ project.data.test }}"], files: "{{ inputs.testFiles }}", prove: false }

          - name: verify
            executor: "{{ inputs.reviewer }}"
            unlike: "{{ spec.executor }}"
            prompt: |
              Verify a finished change against its specification. The tests pass, but they only sample it. It touched: {{ work.changed | join: ", " }}

              For every requirement, by its `id`, follow the code from the entry point with a case that the tests do not use. If it is met, `evidence` quotes the code that meets it: not a test, a comment or the specification. If it is not, or only in part, `note` gives the case that goes wrong.
            contextFiles: "{{ record.data.spec }}"
            evidence: { facts: 0 }
            output:
              requirements: [{ id: string, note: string, met: boolean, evidence?: fact }]

          - name: audit
            script: change/audit.mjs
            with: { requirements: "{{ approved.data.requirements }}", reports: "{{ verify.data.requirements }}" }

  - name: archive
    script: change/archive.mjs
    with: { record: "{{ record.data }}", gaps: "{{ audit.data.gaps }}", report: "{{ audit.output }}" }
