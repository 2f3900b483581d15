description: Do a shell task against the clock, then have a fresh agent verify the result. It may run any command.
inputs:
  task: { description: What to get done }
  time: { description: The time allowed for each attempt, default: 20m }
  attempts: { type: number, description: The most attempts, default: 2 }
  check: { type: command, description: A command that must pass when the task is done, default: null }
  reviewer: { description: The executor that verifies, default: null }
defaults:
  inPlace: true
  allow: "*"
  timeout: "{{ inputs.time }}"
  evidence: { facts: 0 }
phases:
  - name: look
    script: terminal/look.mjs

  - name: attempts
    repeat: { max: "{{ inputs.attempts }}", until: verdict.data.done }
    phases:
      - name: work
        prompt: |
          {{ inputs.task }}

          You have {{ inputs.time }}, and work that runs over is undone. Get a plain solution working first, and improve it only with time to spare. Nobody will answer a prompt, so use non-interactive flags, and put a timeout on anything that could hang. When the same approach has failed twice, change approach.

          Someone else will check the result against the exact words of the task: paths, names, formats and limits. Before you answer, run what you made, compare its real output with those words, and remove your scratch files. Processes that you start end when you do.

          The environment:
          {{ look.output }}
          {% if previous %}
          An earlier attempt is on disk. Its verification found:
          {{ previous.verdict.output }}
          {% endif %}
        write: ["**"]
        network: true
        checks: [{ run: "{{ inputs.check }}", when: size(inputs.check) > 0 }]

      - name: verify
        executor: "{{ inputs.reviewer }}"
        unlike: "{{ work.executor }}"
        prompt: |
          Someone says that this task is done. Find out whether it is.

          {{ inputs.task }}

          Files that changed: {{ attempts.changed | join: ", " | default: "none" }}

          List every requirement in the task's words, the small ones too: exact paths, formats, permissions, what had to stay untouched. Test each by running a command, with an input of your own where it takes one, since output can be hard-coded. Repair nothing, and run whatever writes files on a copy in the temporary folder. `observed` is the command and what it printed. What you could not test is not met.
        output:
          requirements: [{ requirement: string, observed: string, met: boolean }]

      - name: verdict
        script: terminal/verdict.mjs
        with: { requirements: "{{ verify.data.requirements }}" }
