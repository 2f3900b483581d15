description: Change an old form to a new one in every file, in parallel, then test and prove that it is gone.
inputs:
  task: { description: What to change into what }
  test: { type: command, description: Runs the tests. Found from the project's files by default, default: null }
  testFiles: { type: list, description: Globs of the tests and of what configures them, default: null }
  files:
    type: list
    description: Globs of the files to migrate
    default: ["**", "!**/CHANGELOG*", "!**/*.lock", "!**/*-lock.*"]
  parallel: { type: number, description: Files at a time, default: 4 }
  maxFiles: { type: number, description: Stop before starting if more files than this match, default: 200 }
phases:
  - name: project
    script: shared/project.mjs
    with: { test: "{{ inputs.test }}", testFiles: "{{ inputs.testFiles }}" }

  - name: survey
    prompt: |
      Prepare this migration. Each file will go to a different worker, who sees only your recipe.

      {{ inputs.task }}

      Search {{ inputs.files | join: ", " }} for every way the old form is written: imports, aliases, calls, strings and documents.

      `old` lists literal, case-sensitive texts, each within one line. The harness migrates every file that holds one, and in the end requires that none occurs. So together they must catch every use, and none may occur in the new form or in unrelated code: `fetchUser(` rather than `fetchUser`, if `fetchUserById` is to stay.

      `recipe` must make strangers produce code that fits together: the exact new names and signatures, a before and after for each kind of use, and what to do in the file that defines the old form. `example` quotes a typical use.
    output: { old: [string], recipe: string, example: fact }

  # The search is the harness's, so no file can be left off the list.
  - name: find
    script: migrate/find.mjs
    with: { old: "{{ survey.data.old }}", files: "{{ inputs.files }}", most: "{{ inputs.maxFiles }}" }

  - name: each
    forEach: find.data.files
    parallel: "{{ inputs.parallel }}"
    write: ["**"]
    phases:
      - name: convert
        prompt: |
          Migrate the file {{ item }}, as part of this: {{ inputs.task }}

          {{ survey.data.recipe }}

          Convert every use, and keep the behaviour. Never hide a use by splitting or aliasing the name, or delete code or an assertion to be rid of one. Other files are being converted at the same time, so what this one imports may still look old: follow the recipe and run no tests.
        write: ["{{ item }}"]
        evidence:
          changes: some
          absent: { text: "{{ survey.data.old }}", in: "{{ item }}" }

  - name: together
    write: ["**"]
    phases:
      - name: finish
        prompt: |
          Separate workers have each migrated one file, and their work is merged: {{ find.data.files | join: ", " }}

          The migration: {{ inputs.task }}

          {{ survey.data.recipe }}

          Make the whole work. Add whatever the recipe relies on and nobody wrote, mend places where the files disagree, and look for uses that a text search would miss, such as computed names and re-exports. If nothing needs changing, change nothing, and quote the new form in use.
          {% if project.data.hasTests %}
          The whole migration is proved, the other workers' part included. So read what they did to the tests, and give `testChanges` only for those in which nothing but the form changed.
          {% endif %}
        base: "{{ each.before }}"
        write: ["{{ project.data.codeFiles }}"]
        allow: [rm, mv]
        checks: [{ run: ["{{ project.data.test }}"], when: project.data.hasTests }]
        tests:
          run: ["{{ project.data.test }}"]
          when: project.data.hasTests
          files: "{{ inputs.testFiles }}"
          prove: false
          onLook: accept
        evidence:
          absent: { text: "{{ survey.data.old }}", in: "{{ find.data.searched }}" }

  - name: result
    script: shared/say.mjs
    with:
      text: |
        Migrated: {{ find.data.files | join: ", " }}
        Found nowhere now: {{ survey.data.old | join: ", " }}
        {% if project.data.hasTests %}The tests pass.{% else %}No tests were run: the project has no test command.{% endif %}
