import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import manifest from "../../../package.json" with { type: "json" };
import { loadConfig } from "../../runtime/config/config.ts";
import { checkOverrides } from "../../runtime/plan/plan.ts";
import { printable } from "../../text/text.ts";
import { addRunStatus, addVerifyFacts } from "./read-tools.ts";
import type { Terms } from "./terms.ts";
import { addDispatch, addRunWorkflow } from "./work-tools.ts";

/** Serves until standard input ends or `signal` aborts. Either interrupts the runs, which then end in good order. */
export function serveMcp(terms: Terms, signal: AbortSignal): void {
  checkOverrides(terms.overrides, loadConfig(terms.root), undefined, []);
  const serving = serveStdio(
    async () => {
      const server = new McpServer({ name: manifest.name, version: manifest.version });
      addVerifyFacts(server, terms);
      addDispatch(server, terms);
      await addRunWorkflow(server, terms);
      addRunStatus(server, terms);
      return server;
    },
    { onerror: ({ message }) => process.stderr.write(`${printable(message)}\n`) },
  );
  signal.addEventListener("abort", () => void serving.close());
}
