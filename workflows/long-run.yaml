description: Build a large project one feature at a time, each in a fresh context. The same command carries on.
autoResume: true
inputs:
  task: { description: What to build }
  test: { type: command, description: Runs the tests. Found from the project's files by default, default: null }
  commit: { type: boolean, description: Commit each feature that passes, default: true }
  failures: { type: number, description: Stop once this many features have failed, default: 3 }
  maxFeatures: { type: number, description: The most features to attempt in one run, default: 200 }
defaults:
  allow: "*"
  network: true
phases:
  - name: project
    script: shared/project.mjs
    with: { test: "{{ inputs.test }}" }

  - name: start
    script: long-run/start.mjs

  - name: initialize
    when: start.data.fresh
    prompt: |
      Prepare this project for a line of builders. Each will get one feature, and remember nothing of the others. Build no feature yourself.

      {{ inputs.task }}

      - feature_list.json: `[{ "id": "add-item", "description": "…", "passes": false }]`. Cover the whole request, in the order of building. Each feature is one thing a user can do, small enough for one sitting, and its description fixes the exact interface: commands, routes, names, formats. An id is lower-case letters, digits and hyphens.
      - acceptance/ID.sh for each feature: a POSIX shell script, run from the project's root, that exits 0 only if the feature works. Use it from outside as a user would, check real results, and rely on nothing that the description leaves open. It must fail today, work on temporary data, stop what it starts, and say what it expected when it fails. Helpers can go in acceptance/ too, under names that the project's test runner will not pick up.
      - init.sh: installs whatever the project's manifests list, if they exist yet, and exits. It runs before every check, so it must be quick when there is nothing to do.
      - progress.md: the stack, layout and conventions that every builder should follow.

      Builders cannot change the list, init.sh or acceptance/, so a mistake there blocks them.
    write: [feature_list.json, init.sh, progress.md, acceptance/**, .gitignore]
    checks: [[node, "{{ folders.workflow }}/long-run/check-plan.mjs"]]
    evidence: { cite: [feature_list.json, init.sh, progress.md] }

  - name: planned
    when: initialize.ok && inputs.commit && project.data.inRepository
    commit: Plan the features

  - name: features
    repeat: { max: "{{ inputs.maxFeatures }}", until: '!next.data.found', exhausted: continue }
    phases:
      - name: next
        script: long-run/next.mjs
        with: { failed: "{{ previous.record.data.failed }}", failures: "{{ inputs.failures }}" }

      - name: build
        when: next.data.found
        prompt: |
          You are one in a line of builders on this project: {{ inputs.task }}

          Build this one feature, completely, and no other:
          {{ next.data.feature.id }}: {{ next.data.feature.description }}
          {% if next.data.regression %}
          It was marked as passing, and now fails. Find what broke it.
          {{ next.data.regression }}
          {% endif %}
          Begin with progress.md, the recent git log, and acceptance/{{ next.data.feature.id }}.sh. Make the feature work for any input, not only that script's, and keep the earlier features working. The harness marks it as passing, so leave the list alone. If the script is wrong, answer `blocked` and say how.

          Finish by adding a few lines to progress.md: what the next builder needs and cannot see in the code.
        write: ["**", "!feature_list.json", "!init.sh", "!acceptance/**"]
        checks:
          - [node, "{{ folders.workflow }}/long-run/check-feature.mjs", "{{ next.data.feature.id }}"]
          - { run: ["{{ project.data.test }}"], when: project.data.hasTests }
        tests: { run: ["{{ project.data.test }}"], when: project.data.hasTests, prove: false, onLook: accept }
        evidence: { changes: some }
        continueOnFailure: true

      - name: record
        when: next.data.found
        script: long-run/record.mjs
        with: { next: "{{ next.data }}", accepted: "{{ build.ok }}" }

      - name: save
        when: next.data.found && inputs.commit && project.data.inRepository
        commit: |
          {% if build.ok %}Pass{% else %}Set aside{% endif %} {{ next.data.feature.id }} ({{ record.data.tally }})

          {{ next.data.feature.description }}

  - name: result
    script: long-run/result.mjs
