description: Turn a sentence into a web app, in rounds of building and of judging it in a real browser.
inputs:
  task: { description: The app }
  start: { type: command, description: Serves the app on $PORT, default: sh start.sh }
  test: { type: command, description: Runs the tests. Found from the project's files by default, default: null }
  pass: { type: number, description: The score out of 10 that passes, default: 7 }
  rounds: { type: number, description: The most rounds, default: 5 }
  gain: { type: number, description: A round that gains less than this causes a pivot, default: 0.5 }
  contract: { type: boolean, description: Have builder and evaluator agree on each round's criteria, default: true }
  skill: { type: boolean, description: Give the builder the front-end design skill, default: true }
  reviewer: { description: The executor that evaluates, default: null }
phases:
  - name: project
    script: shared/project.mjs
    with: { test: "{{ inputs.test }}" }

  - name: guides
    script: app/guides.mjs

  - name: plan
    prompt: |
      Turn this idea into a product specification, in APP_SPEC.md.

      {{ inputs.task }}

      Say who uses it and for what, the three to six things they must be able to do, what is stored, and the empty and error states. Give it a point of view: one sentence on how it should look and feel, drawn from its subject. Be ambitious about the product and silent on the implementation, except to name the stack if this folder already has one. It must work with no account, key or outside service.

      `criteria` holds one entry for each thing a user must be able to do, as steps in a browser and what is then seen. The app cannot pass until all of them work.
    write: [APP_SPEC.md]
    evidence: { changes: some }
    output: { criteria: [string] }

  - name: rounds
    repeat: { max: "{{ inputs.rounds }}", until: trend.data.passed, exhausted: continue }
    phases:
      - name: contract
        when: inputs.contract
        repeat: { max: 3, until: agree.data.agreed, exhausted: continue }
        phases:
          - name: propose
            prompt: |
              You are about to build round {{ rounds.round }} of the app in APP_SPEC.md. First propose what done means. An evaluator will hold you to it, with a browser and nothing else.

              These criteria always apply: {{ plan.data.criteria }}

              Add up to ten for this round. Each is steps and a visible result, such as "add an item, reload, and it is still listed". Cover bad input, the empty state and a narrow screen.
              {% if rounds.previous %}
              {{ rounds.previous.trend.output }}
              {% endif %}{% if previous %}
              You proposed: {{ previous.propose.data.criteria }}
              The evaluator objected: {{ previous.agree.data.objection }}
              It would accept: {{ previous.agree.data.criteria }}
              {% endif %}
            contextFiles: APP_SPEC.md
            evidence: { facts: 0 }
            output: { criteria: [string] }

          - name: agree
            executor: "{{ inputs.reviewer }}"
            unlike: "{{ propose.executor }}"
            prompt: |
              You will evaluate the app in APP_SPEC.md in a browser. These criteria always apply: {{ plan.data.criteria }}

              Its builder proposes to add: {{ propose.data.criteria }}

              Agree only if you could decide each by using the app, and a hollow mock-up would fail them. Object to what is vague, trivial or beyond the specification, and to a known fault that is left out.
              {% if rounds.previous %}
              {{ rounds.previous.trend.output }}
              {% endif %}
              `criteria` is the added list as you would sign it. It stands if the two of you never agree.
            contextFiles: APP_SPEC.md
            evidence: { facts: 0 }
            output: { agreed: boolean, objection?: string, criteria: [string] }

      - name: setup
        script: app/setup.mjs
        with:
          always: "{{ plan.data.criteria }}"
          agreed: "{{ agree.data.criteria }}"
          start: "{{ inputs.start }}"
          dataFolder: "{{ folders.run }}/app-data/{{ round }}"

      - name: build
        prompt: |
          Build the app in APP_SPEC.md. An evaluator will use it in a real browser, score its design, originality, craft and function, and try each of these:

          {{ setup.output }}

          `{{ inputs.start }}` must serve it in the foreground on 127.0.0.1, at the port in $PORT. Whatever it writes while it runs goes in $DATA_DIR, and build output belongs in .gitignore. Load nothing from another host. Every control must do what it says: fewer that work beat more that do not.
          {% if previous %}
          {{ previous.trend.output }}
          {% endif %}{% if inputs.skill %}
          {{ guides.data.skill }}
          {% endif %}
        contextFiles: APP_SPEC.md
        write: ["**", "!APP_SPEC.md"]
        allow: "*"
        network: true
        checks: [[node, "{{ folders.workflow }}/app/starts.mjs", "{{ setup.data.url }}", "{{ setup.data.command }}"]]
        tests: { run: ["{{ project.data.test }}"], when: project.data.hasTests, prove: false, onLook: accept }
        evidence: { changes: some }

      - name: evaluate
        executor: "{{ inputs.reviewer }}"
        unlike: "{{ build.executor }}"
        prompt: |
          Evaluate the app in APP_SPEC.md as a demanding user would, through the browser tools. Judge what it does, not its source or what its pages say of themselves.

          Carry out each criterion, and report by `number` what you `observed`. One that half works, or that you did not try, is not met.

          {{ setup.output }}

          Then try to break it: press every control, submit empty and very long input, reload, use the keyboard alone, narrow the window to 375 pixels, and read the console. Take a screenshot of each main view, giving no file name. If you cannot see images, read the computed styles instead.

          Evaluators tend to find a real fault and then talk themselves into passing it. List the `faults` first, each with the steps that show it, and score afterwards, against these examples:

          {{ guides.data.calibration }}

          `advice` is the one change that would raise the score most.
        contextFiles: APP_SPEC.md
        mcp: browser
        serve: { command: ["{{ setup.data.command }}"], url: "{{ setup.data.url }}" }
        checks: [[node, "{{ folders.workflow }}/app/looked.mjs", "{{ folders.run }}/browser", "{{ setup.data.now }}"]]
        evidence: { facts: 0 }
        output:
          criteria: [{ number: number, observed: string, met: boolean }]
          faults: [string]
          scores: { design: number, originality: number, craft: number, function: number }
          advice: string

      - name: trend
        script: app/trend.mjs
        with:
          earlier: "{{ previous.trend.data.history }}"
          criteria: "{{ setup.data.criteria }}"
          evaluation: "{{ evaluate.data }}"
          snapshot: "{{ build.after }}"
          pass: "{{ inputs.pass }}"
          gain: "{{ inputs.gain }}"
          rounds: "{{ inputs.rounds }}"

      - name: rollback
        when: trend.data.rollBack
        restore: "{{ trend.data.best.snapshot }}"

  - name: result
    script: app/result.mjs
    with: { trend: "{{ trend.data }}", pass: "{{ inputs.pass }}", screenshots: "{{ folders.run }}/browser" }
