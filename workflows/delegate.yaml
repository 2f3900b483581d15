description: Split a task into parts, asking you if it is unclear, and give each part to a worker with its own scope.
inputs:
  task: { description: What to get done }
  test: { type: command, description: Runs the tests. Found from the project's files by default, default: null }
  write: { type: list, description: Globs that bound every part, default: ["**"] }
  questions: { type: number, description: The most plans to try while questions remain, default: 4 }
phases:
  - name: project
    script: shared/project.mjs
    with: { test: "{{ inputs.test }}" }

  - name: baseline
    when: project.data.hasTests
    command: ["{{ project.data.test }}"]
    continueOnFailure: true

  - name: planning
    repeat: { max: "{{ inputs.questions }}", until: "!clarify.ok" }
    phases:
      - name: assess
        prompt: |
          Plan this task for workers who will each see one part of it. Do none of it yourself.

          {{ inputs.task }}
          {% for earlier in planning.results %}{% if forloop.last == false %}
          You asked: {{ earlier.assess.data.question }}
          The answer: {{ earlier.clarify.output }}
          {% endif %}{% endfor %}
          Read the code first. Give a `question`, and no parts, only if the task has two readings that lead to different work and the code cannot settle it. Offer the options and say which you would take.

          Otherwise split it into as few parts as it needs: one is fine. They run in order, and each worker is told what the earlier ones did.{% if baseline.ok %} The tests must pass after every part, so code and its tests belong together.{% endif %} A `brief` stands alone: the goal, the files to read, the decisions already made, and how to tell that it is done. `write` lists the paths or narrow globs that the part may change, all within {{ inputs.write | join: ", " }}, and is empty for a part that only investigates.
        evidence: { facts: 0 }
        output:
          question?: string
          parts: [{ title: string, brief: string, write: [string] }]

      - name: clarify
        when: size(assess.data.question) > 0
        ask: "{{ assess.data.question }}"

  - name: unplanned
    when: size(assess.data.parts) == 0
    script: shared/fail.mjs
    with: { text: "The plan has no parts. {{ assess.output }}" }

  - name: work
    write: ["**"]
    phases:
      - name: parts
        forEach: assess.data.parts
        write: ["{{ inputs.write }}"]
        phases:
          - name: part
            prompt: |
              Do one part of this larger task: {{ inputs.task }}

              Your part: {{ item.title }}
              {{ item.brief }}
              {% for earlier in parts.results %}{% if forloop.last == false %}
              Already done, "{{ earlier.item.title }}" (changed: {{ earlier.part.changed | join: ", " | default: "nothing" }}):
              {{ earlier.part.output }}
              {% endif %}{% endfor %}
              Leave the other parts to their workers. Your answer is all that they will hear from you, so give the names, decisions and surprises they need.
            write: ["{{ item.write }}"]
            allow: [rm, mv]
            checks: [{ run: ["{{ project.data.test }}"], when: baseline.ok && size(item.write) > 0 }]
            tests:
              run: ["{{ project.data.test }}"]
              # pytest exits with 5 where there is no test, and a shell with 126 or 127 where there is no runner.
              when: project.data.hasTests && !(baseline.exitCode in [5, 126, 127]) && size(item.write) > 0
              prove: false
              onLook: accept

          - name: idle
            when: size(item.write) > 0 && size(part.changed) == 0
            script: shared/fail.mjs
            with: { text: 'The part "{{ item.title }}" was to change files, and changed none.' }

  - name: retest
    when: baseline.status == "failed"
    command: ["{{ project.data.test }}"]
    continueOnFailure: true

  - name: result
    script: shared/say.mjs
    with:
      text: |
        {% for done in parts.results -%}
        ## {{ done.item.title }}

        {{ done.part.output }}

        {% endfor -%}
        {% if baseline.ok or retest.ok %}The tests pass.{% elsif project.data.hasTests %}The tests failed before this work, and still do.{% else %}No tests were run: the project has no test command.{% endif %}
