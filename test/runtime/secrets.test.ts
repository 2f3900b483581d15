import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { blocked, done, night } from "../backlog/night.ts";
import { block, createProject, fact } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker, workflowFile } from "../support/scripted.ts";

const KEY = "zq81Xk44Pw09Lm27Vb65";
const MASK = "[masked API_KEY in .env]";
const answer = block([fact("keep.txt", 1, "keep")]);

function projectWith(ignored, gitignore = ".env*\n") {
  const project = createProject({ "keep.txt": "keep\n", ".gitignore": gitignore });
  project.write(ignored);
  return project;
}

describe("L9: secrets, with a scripted worker", () => {
  it.each([".env", "other/.env"])("are learned from %s, for a workspace in a subfolder", async (file) => {
    const project = projectWith({ [file]: `API_KEY=${KEY}\n`, "app/keep.txt": "keep\n" });
    const worker = scriptedWorker(project, { job: answer });
    const job = { name: "job", prompt: "Go.", checks: [`cut -d= -f2 ../${file}; false`], retries: 1 };
    const run = await runFlow(project, [job], { args: ["--workspace", "app"] });
    expect(worker.calls()[1].prompt).toContain(`[masked API_KEY in ../${file}]`);
    expect(JSON.stringify([worker.calls(), run.events()])).not.toContain(KEY);
  });

  it("are masked in the brief, in feedback and in the journal, wherever a text is cut", async () => {
    const project = projectWith({ ".env": `API_KEY=${KEY}\n` });
    const worker = scriptedWorker(project, { job: answer });
    const env = { DEPLOY_TOKEN: "yt55Rr10Qq93Nn48" };
    // Feedback keeps the first 2000 characters of a long output, so the cut falls inside the key.
    const check = `printf '%1982s' x | tr ' ' x; cat .env; echo $DEPLOY_TOKEN; printf '%9000s' y; echo $DEPLOY_TOKEN; false`;
    const flow = workflowFile(project, [
      { name: "show", command: "cat .env" },
      {
        name: "job",
        prompt: "{{ show.output }} {{ show.output | slice: 0, 18 }}",
        contextFiles: [".env"],
        checks: [check],
        retries: 1,
      },
    ]);
    const run = await runJson(project, ["run", flow], { env });

    expect(run.reason).toBe("checks");
    expect(worker.calls()[1].prompt).toContain(MASK);
    const everything = JSON.stringify([worker.calls(), run.events()]);
    expect(everything).not.toContain(KEY.slice(0, 6));
    expect(everything).not.toContain(env.DEPLOY_TOKEN);
  });

  it("are read from files as people save them, and ordinary values are left alone", async () => {
    const ordinary = ["development", "localhost", "http://127.0.0.1:3000/api", "86400000", "Europe/London"];
    const secret = [
      KEY,
      "two words 9f8e7d6c",
      "pw7Hh3Jj9Kk",
      "line-one-8d7f6g5h",
      "9a8b7c6d5e4f",
      'q"7Tt6Yy5Uu',
    ];
    const project = projectWith({
      ".env": `\ufeffAPI_KEY=${KEY}\r\n  # a comment\r\nexport PASSWORD="${secret[1]}" # why\r\nA_TOKEN='${secret[5]}'\r\n`,
      "apps/web/.env.local": `${ordinary.map((value, at) => `V${at}=${value}\n`).join("")}DB=postgres://app:${secret[2]}@localhost/app\nPEM="${secret[3]}\nline-two-1q2w3e4r"\nPLAIN=${secret[4]}\n`,
      "node_modules/p/.env": "API_KEY=belongs2aPackage\n",
    });
    const worker = scriptedWorker(project, { job: answer });
    const kept = [...ordinary, "belongs2aPackage"].join(" ");
    await runFlow(project, [
      { name: "job", prompt: `${kept} ${secret.join(" ")} ${JSON.stringify(secret)}` },
    ]);

    const [{ prompt }] = worker.calls();
    expect(prompt).toContain(kept);
    expect([...secret, "7Tt6Yy5Uu"].filter((value) => prompt.includes(value))).toEqual([]);
  });

  it("leave a receipt that verifies until the line changes", async () => {
    const project = projectWith({ ".env": `API_KEY=${KEY}\nPORT=3000\n` });
    scriptedWorker(project, { job: block([fact(".env", 1, `API_KEY=${KEY}\nPORT=3000`)]) });
    await runFlow(project, [{ name: "job", prompt: "Quote it." }]);
    const receipt = (await project.agent(["report", "--json"])).stdout;
    const file = join(project.scratch, "receipt.json");
    writeFileSync(file, receipt);

    const fresh = await project.verify([file, "--json"]);
    project.write({ ".env": `API_KEY=${KEY}\nPORT=4000\n` });
    const stale = await project.verify([file, "--json"]);
    expect([fresh.exitCode, stale.exitCode]).toEqual([0, 1]);
    expect(receipt).toContain(MASK);
    expect(receipt + fresh.stdout + stale.stdout).not.toContain(KEY);
  });

  it("let a mask stand for its own secret and for nothing else", async () => {
    const project = projectWith({ ".env": `API_KEY=${KEY}\n` });
    const quotes = [fact("keep.txt", 1, MASK), fact("keep.txt", 1, "[masked X]"), fact(".env", 1, MASK)];
    scriptedWorker(project, { job: block([...quotes, fact(".env", 1, `API_KEY=${MASK}`)]) });
    const run = await runFlow(project, [{ name: "job", prompt: "Quote it.", retries: 0 }]);

    expect(run.reason).toBe("facts");
    const [{ claims }] = run.events("attempt.judged");
    expect(claims.map(({ status }) => status)).toEqual(["FAIL", "FAIL", "FAIL", "PASS"]);
  });

  it("are put back into an input on a resume, from the file that they came from", async () => {
    const project = projectWith({ ".env": `API_KEY=${KEY}\n` });
    const phases = [
      { name: "wait", ask: "Ready?" },
      { name: "use", command: "cat > used.txt", stdin: "{{ inputs.key }}" },
    ];
    const paused = await runFlow(project, phases, { inputs: { key: {} }, args: ["-i", `key=${KEY}`] });
    expect(JSON.stringify(paused.events())).not.toContain(KEY);

    await runJson(project, ["resume", "--answer", "yes"], { env: { API_KEY: "another-key-123" } });
    expect(project.read("used.txt")).toBe(KEY);
  });
});

describe("L8: a file that was ignored when the run began", () => {
  const ignored = { ".env": `API_KEY=${KEY}\n`, "private/notes.txt": "my diary\n" };
  const author = { write: { ".gitignore": "dist\n", "new.txt": "new\n" }, answer };
  const phases = (between) => [
    {
      name: "all",
      phases: [
        { name: "author", prompt: "Write.", write: ["**"] },
        between,
        { name: "review", prompt: "{{ all.diff }}", contextFiles: ["**"] },
      ],
    },
    { name: "save", commit: "Save" },
  ];

  it("enters no diff, brief or commit once a scripted worker has overwritten .gitignore, across a resume", async () => {
    const project = projectWith(ignored, ".env\nprivate\n");
    const worker = scriptedWorker(project, { author, review: answer });
    await runFlow(project, phases({ name: "wait", ask: "Ready?" }));
    project.git("add", "private");
    project.write({ "private/notes.txt": "my diary, later\n" });
    const run = await runJson(project, ["resume", "--answer", "yes"]);

    expect(run.status).toBe("accepted");
    const { prompt } = worker.calls()[1];
    expect(prompt).toContain("new.txt");
    expect(prompt + (await project.agent(["diff"])).stdout).not.toMatch(/API_KEY|diary/);
    expect(project.git("show", "--name-only", "--format=")).toBe(".gitignore\nnew.txt");
    expect(project.read(".env")).toBe(ignored[".env"]);
  });

  it("stays off an isolated run's branch, and out of a brief that a link leads to it from", async () => {
    const project = projectWith(ignored, ".env\nprivate\n");
    const worker = scriptedWorker(project, { author, review: answer });
    const command = "mkdir -p private; echo diary > private/notes.txt; ln -s private/notes.txt link.txt";
    const run = await runFlow(project, phases({ name: "touch", command }), { args: ["--isolate"] });

    expect(worker.calls()[1].prompt).not.toContain("diary");
    expect(project.git("diff", "--name-only", "main", run.branch)).toBe(".gitignore\nlink.txt\nnew.txt");
  });
});

it("a token in the configuration's test command is masked in a backlog, whose tests get it before and after a resume", async () => {
  const token = "in-7q6r5s4t3u";
  const { project, start, resume, worker } = night(
    { first: {}, second: [blocked("Which one?"), done({ "second.txt": "" })] },
    { test: "", config: { tests: `NPM_TOKEN=${token} sh $HOME/suite.sh` } },
  );
  project.write({ "../home/suite.sh": `echo $NPM_TOKEN; test "$NPM_TOKEN" = ${token}` });
  expect((await start()).statuses).toMatchObject({ first: "landed" });
  const run = await resume("--task", "second", "--answer", "That one.");

  expect(run.statuses).toEqual({ first: "landed", second: "landed" });
  const recorded = JSON.stringify([run.events(), worker.calls()]);
  expect(recorded).toContain("[masked NPM_TOKEN of tests.run in config.yaml]");
  expect(recorded).not.toContain(token);
});
