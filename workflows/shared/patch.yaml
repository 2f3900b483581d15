description: An author works within a scope until its change is proved and a review approves. Its output is the last review.
inputs:
  task: { description: What was asked for. The reviewers see this }
  brief: { description: More for the author alone }
  scope: { type: list, description: Globs that the author may change }
  cite: { type: list, description: Files that the author must quote, default: [] }
  testCommand: { type: list }
  testFiles: { type: list, description: Globs of the tests and of what configures them, default: null }
  mustPass: { type: boolean, description: False if a test may go on failing as it did before, default: true }
  prove: { type: boolean, description: Some test must fail without the first round's code, default: true }
  earlier: { description: The diff of earlier work that the reviewers must see too, default: "" }
  before: { description: The snapshot that this earlier work starts from, default: null }
  rounds: { type: number, default: 3 }
  reviewer: { default: null }
  severity: { default: high }
phases:
  - name: rounds
    write: ["**"]
    repeat:
      max: "{{ inputs.rounds }}"
      # A finding that is too mild to block still goes to the author once, unless it is low.
      until: >-
        council.data.approved && (round == inputs.rounds || previous.council.data.approved
        || council.data.findings.all(finding, finding.severity == "low"))
    phases:
      - name: author
        prompt: |
          {{ inputs.task }}

          {{ inputs.brief }}
          {% if previous %}
          A first version is already on disk, and this is its review. Mend each finding at its cause. Where one is mistaken, make the code show why, since reviewers see the code and nothing that you say.

          {{ previous.council.output }}
          {% endif %}
        write: ["{{ inputs.scope }}"]
        allow: [rm, mv]
        checks: [{ run: ["{{ inputs.testCommand }}"], when: inputs.mustPass }]
        tests:
          run: ["{{ inputs.testCommand }}"]
          files: "{{ inputs.testFiles }}"
          # A later round starts from code that passes already.
          prove: inputs.prove && round == 1
        evidence: { changes: some, cite: ["{{ inputs.cite }}"] }

      - name: unproved
        when: >-
          inputs.prove && round == 1 && size(author.proof.fixed) == 0
          && author.proof.findings.exists(finding, finding.code in ["SILENCED", "REWRITTEN"])
        script: fail.mjs
        with: { text: "Failing tests were changed, and no test passes because of a change to the code." }

      - name: council
        use: ./council.yaml
        with:
          task: "{{ inputs.task }}"
          diff: "{{ inputs.earlier }}{{ rounds.diff }}"
          before: "{{ inputs.before | default: rounds.before }}"
          author: "{{ author.executor }}"
          reviewer: "{{ inputs.reviewer }}"
          severity: "{{ inputs.severity }}"
