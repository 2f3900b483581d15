// The manual's tables of commands, keys and events are generated here. `npm run reference` writes them, and any
// other run fails when one is stale. What stands above a page's marker is written in the page itself.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { agentProgram } from "../../src/cli/program.ts";
import { verifyProgram } from "../../src/cli/verify/options.ts";
import { lineSchemas } from "../../src/journal/events/events.ts";
import { configSchema } from "../../src/runtime/config/config-schema.ts";
import { commonSchema, phaseSchemas, workflowSchema } from "../../src/workflow/load/schema.ts";
import { commandList } from "./command-list.ts";
import { keyTable } from "./key-tables.ts";
import { blocks, code, codeList, table } from "./markdown.ts";

const MARKER = "<!-- The rest is generated from the code by `npm run reference`. -->";
const ENVELOPE = ["v", "seq", "ts", "type", "level", "key"];

function workflowTables() {
  const common = Object.keys(commonSchema.shape);
  // A job's timeout has a default of its own.
  const omit = (kind) => [...common.filter((key) => kind !== "job" || key !== "timeout"), "phases"];
  return blocks(
    "## Top level",
    keyTable(workflowSchema(), { omit: ["phases"], closed: ["defaults", "executors"] }),
    "## Every phase",
    keyTable(commonSchema),
    Object.entries(phaseSchemas).map(([kind, schema]) => [
      `## Kind: ${kind}`,
      keyTable(schema, { omit: omit(kind), closed: ["tests", "land.tests"] }),
    ]),
  );
}

function eventTable() {
  const rows = [...lineSchemas()].map(([type, { description, shape }]) => {
    if (!description) throw new Error(`The event ${type} needs a .describe() in its schema.`);
    return [code(type), description, codeList(Object.keys(shape).filter((name) => !ENVELOPE.includes(name)))];
  });
  return table(["Type", "Meaning", "Fields"], rows);
}

const PAGES = {
  commands: () => commandList(verifyProgram(), agentProgram()),
  configuration: () => keyTable(configSchema),
  "workflow-keys": workflowTables,
  events: eventTable,
};

test.for(Object.entries(PAGES))(
  "docs/reference/%s.md is what the code generates",
  async ([name, generate]) => {
    const page = `../../docs/reference/${name}.md`;
    const [written] = readFileSync(new URL(page, import.meta.url), "utf8").split(MARKER);
    await expect(`${blocks(written.trimEnd(), MARKER, generate())}\n`).toMatchFileSnapshot(page);
  },
);
