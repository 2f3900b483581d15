// The tools that change nothing.
import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { findRun, NO_CONVERSATION } from "../../runtime/records/find-run.ts";
import { readStatus } from "../../runtime/records/status.ts";
import { UsageError } from "../../text/usage-error.ts";
import { filesAt, findRepository } from "../../verify/files/repository.ts";
import { type Absence, type Fact, verifyFacts } from "../../verify/index.ts";
import { absenceSchema, factSchema } from "../../verify/schemas.ts";
import { document, runDocument } from "./replies.ts";
import type { Terms } from "./terms.ts";

const annotations = { readOnlyHint: true, openWorldHint: false };

/** Shown to the model but not enforced, so that a malformed claim fails alone, in the report. */
function described(schema: z.ZodType): z.ZodType {
  const { $schema: _dialect, ...shape } = z.toJSONSchema(schema, { io: "input" });
  return z.unknown().meta(shape as z.GlobalMeta);
}

export function addVerifyFacts(server: McpServer, { root }: Terms): void {
  const at = factSchema.shape.at.describe('"before" cites the file as it is in the last commit.');
  const inputSchema = z.strictObject({
    facts: z.array(described(factSchema.extend({ at }))).default([]),
    absent: z.array(described(absenceSchema)).optional().describe("Claims that some text occurs nowhere."),
  });
  const description =
    "Checks that quotes are exactly what the files hold at the lines given. A false one comes back with the true lines or a corrected fact. Use it before you cite code.";

  server.registerTool(
    "verify_facts",
    { description, inputSchema, annotations },
    async ({ facts, absent }) => {
      const repository = findRepository(root);
      const before = repository && (await filesAt(repository, "HEAD")) && "HEAD";
      const options = { workspace: root, before, absent: absent as Absence[] | undefined };
      return document(await verifyFacts(facts as Fact[], options));
    },
  );
}

export function addRunStatus(server: McpServer, { root }: Terms): void {
  const inputSchema = z.strictObject({
    run: z.string().optional().describe("An id or its start. By default, this workspace's latest run."),
  });
  const description = "Says where a run stands: its status, and each phase's verified result.";

  server.registerTool("run_status", { description, inputSchema, annotations }, ({ run }) => {
    const entry = findRun(run, root, NO_CONVERSATION);
    if (entry.start.workspace !== root) throw new UsageError(`Run ${entry.id} belongs to another workspace.`);
    return document(runDocument(readStatus(entry)));
  });
}
