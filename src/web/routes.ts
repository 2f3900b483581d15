// What the page asks for. The manual lists these routes, and what is released of them is kept.
import { type Context, Hono } from "hono";
import * as z from "zod";
import { listRuns, type RunEntry } from "../journal/file/runs.ts";
import { describeRun, type RunDescription } from "../journal/folds/describe-run.ts";
import { statsOf } from "../journal/folds/stats.ts";
import { stateFolder } from "../paths/project.ts";
import { citedSource } from "../runtime/records/cited-source.ts";
import { findRun } from "../runtime/records/find-run.ts";
import { outputAt } from "../runtime/records/output.ts";
import { UsageError } from "../text/usage-error.ts";
import { learnSecrets } from "../verify/secrets/env-files.ts";
import type { Actions, ChatUpdate } from "./actions.ts";
import { changeRoutes } from "./change-routes.ts";
import { InboxRows } from "./inbox/rows.ts";
import { type Inbox, inboxQuerySchema, selectRows } from "./inbox/select.ts";
import { bodyOf, queryOf } from "./input.ts";
import { json, jsonLines } from "./respond.ts";
import { type RunUpdate, watchRun } from "./watch-run.ts";

interface RunList {
  workspace: string;
  runs: RunDescription[];
  problems: string[];
}

const decisionSchema = z
  .object({
    request: z.int(),
    decision: z.enum(["approve", "reject", "answer"]),
    text: z.string().trim().default(""),
  })
  .refine(({ decision, text }) => decision === "approve" || text !== "", "The text is empty");
const messageSchema = z.object({
  id: z.string().min(1).max(200),
  text: z.string().regex(/\S/, "The message is empty"),
});

const turnSchema = z.object({ turn: z.string() });
const readSchema = z.object({ unread: z.hash("sha256") });

export function routes(root: string, actions: Actions): Hono {
  function runOf(context: Context): RunEntry {
    const entry = findRun(context.req.param("run"), root);
    if (entry.start.workspace !== root) throw new UsageError(`Run ${entry.id} is of another workspace.`);
    return entry;
  }

  const inbox = new InboxRows(stateFolder(), root);
  const api = new Hono();
  api.use((_context, next) => learnSecrets(root).then(next));
  api.get("/runs", (context) => {
    const { runs, problems } = listRuns(stateFolder(), root);
    const list: RunList = {
      workspace: root,
      runs: runs.map(describeRun),
      problems: problems.map(({ message }) => message),
    };
    return json(context, list);
  });
  api.get("/inbox", (context) => {
    const query = queryOf(context, inboxQuerySchema);
    const { rows, problems } = inbox.read();
    return json(context, { workspace: root, ...selectRows(rows, query), problems } satisfies Inbox);
  });
  api.get("/stats", (context) => json(context, statsOf(stateFolder(), root)));

  api.get("/runs/:run/updates", (context) => {
    const entry = runOf(context);
    return jsonLines<RunUpdate>(context, (send, gone) => watchRun(entry, send, gone));
  });
  api.route("/runs/:run", changeRoutes(runOf));
  api.get("/runs/:run/outputs/:seq", (context) =>
    json(context, outputAt(runOf(context), Number(context.req.param("seq")))),
  );
  api.get("/runs/:run/attempts/:seq/claims/:index/source", async (context) => {
    const { seq, index } = context.req.param();
    return json(context, await citedSource(runOf(context), Number(seq), Number(index)));
  });
  api.post("/runs/:run/decision", async (context) => {
    const { request, ...decision } = await bodyOf(context, decisionSchema);
    await actions.decide(runOf(context), request, decision);
    return json(context, {});
  });
  api.post("/runs/:run/read", async (context) => {
    inbox.markAsRead(runOf(context), (await bodyOf(context, readSchema)).unread);
    return json(context, {});
  });

  api.post("/conversations/:run/messages", async (context) => {
    const message = await bodyOf(context, messageSchema);
    return jsonLines<ChatUpdate>(context, (send) =>
      actions.say(context.req.param("run"), message, (update) => void send(update)),
    );
  });
  api.post("/conversations/:run/cancel", (context) => {
    actions.cancel(context.req.param("run"));
    return json(context, {});
  });
  api.post("/conversations/:run/retry", async (context) => {
    const [{ id }, { turn }] = [runOf(context), await bodyOf(context, turnSchema)];
    return jsonLines<ChatUpdate>(context, (send) => actions.retry(id, turn, (update) => void send(update)));
  });
  api.post("/conversations/:run/undo", async (context) =>
    json(context, await actions.undo(runOf(context).id, (await bodyOf(context, turnSchema)).turn)),
  );
  api.post("/conversations/:run/recover", async (context) => {
    await actions.recover(runOf(context).id);
    return json(context, {});
  });
  return api;
}
