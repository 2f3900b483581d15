description: Design a feature for your approval, build it with tests inside that design, review it, and ask you again.
inputs:
  task: { description: The feature }
  test: { type: command, description: Runs the tests. Found from the project's files by default, default: null }
  rounds: { type: number, description: The most rounds of building and review, default: 3 }
  severity: { description: The mildest finding that blocks, default: high }
  reviewer: { description: The executor that reviews, default: null }
phases:
  - name: project
    script: shared/project.mjs
    with: { test: "{{ inputs.test }}", needsTests: true }

  - name: drafts
    repeat: { max: 10, until: proposal.ok }
    phases:
      - name: design
        prompt: |
          Design this feature. A person will approve the design, and someone who has not seen your reading will build it.

          {{ inputs.task }}

          Read the closest existing feature first, follow its conventions, and quote the code that you will build on. Choose the simplest design that meets the whole request.

          `design` is Markdown of at most a page: the behaviour as a user meets it, errors and edge cases included; the interfaces that are new or change; the alternative you rejected and why; what you assumed; what is left out.

          `files` and `tests` become the builder's whole write scope, so think of exports, manifests, lock files and documents. `files` takes paths or narrow globs. `tests` takes the exact path of each test file to add or extend, and at least one. List an existing test only if it has to change.
          {% if previous %}
          Your last design was sent back with this comment: {{ previous.proposal.output }}

          That design: {{ previous.design.data }}
          {% endif %}
        output: { design: string, files: [string], tests: [string] }

      # The approval is of the scope that will be enforced, not of the agent's account of it.
      - name: proposal
        script: shared/say.mjs
        with:
          text: |
            {{ design.data.design }}

            It may change: {{ design.data.files | join: ", " }}
            Its tests: {{ design.data.tests | join: ", " }}
        humanConfirm: true
        continueOnFailure: true

  - name: versions
    repeat: { max: 10, until: result.ok }
    phases:
      - name: build
        use: shared/patch.yaml
        with:
          task: |
            Build this feature: {{ inputs.task }}

            The approved design:
            {{ design.data.design }}
            {% if previous %}
            It is built, and its owner asks for this change: {{ previous.result.output }}
            {% endif %}
          brief: |
            Write its tests in {{ design.data.tests | join: ", " }}. Cover each behaviour and error in the design through the public interface. Leave no stub or TODO. If the design cannot work, or needs a file outside your scope, answer `blocked` and say what has to change.
          scope: "{{ design.data.files | concat: design.data.tests }}"
          cite: "{{ design.data.tests }}"
          testCommand: "{{ project.data.test }}"
          prove: "{{ round == 1 }}"
          rounds: "{{ inputs.rounds }}"
          severity: "{{ inputs.severity }}"
          reviewer: "{{ inputs.reviewer }}"

      - name: result
        script: shared/say.mjs
        with:
          text: |
            The tests pass. Changed: {{ versions.changed | join: ", " }}

            {{ build.output }}
        humanConfirm: true
        continueOnFailure: true
