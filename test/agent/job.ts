import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readJournal } from "../../src/journal/file/read.ts";
import { startModelServer, together } from "../support/model-server.ts";
import { createProject } from "../support/project.ts";

/** A project, a scripted model, and ways to put a job through the binary with the `agent` executor. */
export async function createJob(files = {}, { provider = "anthropic", window = Infinity } = {}) {
  const project = createProject({ "a.txt": "one\ntwo\n", ...files });
  const model = await startModelServer({ window });
  const env = model.env(provider);

  async function harness(args) {
    const result = await project.agent([...args, "--json"], { env });
    if (!result.stdout) throw new Error(`No report was printed: ${result.stderr}`);
    const report = JSON.parse(result.stdout);
    const { events } = readJournal(report.journal);
    const eventsOf = (type) => events.filter((event) => event.type === type);
    return { ...report, stderr: result.stderr, eventsOf, message: eventsOf("run.settled").at(-1).message };
  }

  /** Writes a workflow of one job for each set of keys. Unless they say otherwise, no result block is needed. */
  function workflow(...jobs) {
    const defaults = { executor: "agent", prompt: "The task.", verify: "off", retries: 0 };
    const phases = jobs.map((keys, index) => ({ name: `job${index + 1}`, ...defaults, ...keys }));
    const path = join(project.scratch, "workflow.yaml");
    writeFileSync(path, JSON.stringify({ workflow: "test", phases }));
    return path;
  }

  const run = (keys = {}, args = []) => harness(["run", workflow(keys), ...args]);

  /** Has the model make these calls in one reply, and returns what it was told. */
  async function results(keys, ...calls) {
    model.script(together(...calls), "Done.");
    const report = await run({ ...keys, agent: { middleware: { loops: false }, ...keys.agent } });
    if (report.status !== "accepted") throw new Error(report.stderr);
    return model.requests.at(-1).results;
  }

  const configure = (config) => project.write({ ".harness-kit/config.yaml": JSON.stringify(config) });
  return { project, model, env, harness, workflow, run, results, configure };
}
