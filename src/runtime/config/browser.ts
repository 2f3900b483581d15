// The MCP server `browser`, which needs no configuration: @playwright/mcp, an optional peer, driving Chromium.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import which from "which";
import manifest from "../../../package.json" with { type: "json" };
import { UsageError } from "../../text/usage-error.ts";
import type { Phase } from "../../workflow/model.ts";
import type { Config } from "./config.ts";

const PACKAGE = "@playwright/mcp";
const CHROMIUMS = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
];

const findChromium = ({ browser }: Config): string | undefined =>
  (browser ? [browser] : CHROMIUMS)
    .map((name) => which.sync(name, { nothrow: true }))
    .find((path) => path !== null);

function findServer(): string[] | undefined {
  try {
    const folder = dirname(createRequire(import.meta.url).resolve(`${PACKAGE}/package.json`));
    return [process.execPath, join(folder, "cli.js")];
  } catch {
    const program = which.sync("playwright-mcp", { nothrow: true });
    return program === null ? undefined : [program];
  }
}

export const mcpNames = ({ mcp }: Config): string[] => [...new Set([...Object.keys(mcp), "browser"])];

/** The configuration with `browser` among its servers. Screenshots go below `runFolder`. */
export function withBrowser(config: Config, runFolder: string): Config {
  const command = [
    ...(findServer() ?? ["playwright-mcp"]),
    "--headless",
    "--isolated",
    `--executable-path=${findChromium(config) ?? "chromium"}`,
    `--output-dir=${join(runFolder, "browser")}`,
    // Chromium's sandbox does not start as root.
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  return { ...config, mcp: { browser: { command }, ...config.mcp } };
}

function usesBrowser(phase: Phase): boolean {
  if (phase.kind === "group") return phase.phases.some(usesBrowser);
  if (phase.kind === "use") return phase.workflow.phases.some(usesBrowser);
  return phase.kind === "job" && phase.mcp.includes("browser");
}

/** Refuses a run whose browser could not start, before it has paid for the phases ahead of that. */
export function checkBrowser(config: Config, phases: readonly Phase[]): void {
  if (config.mcp.browser || !phases.some(usesBrowser)) return;
  const noChromium = config.browser
    ? `The configured browser ${config.browser} was not found. Give an absolute path, or a name on PATH.`
    : "Chromium is not on PATH. Install it or Chrome, or set `browser: PATH` in the configuration.";
  const problems = [
    !findServer() && `Install its server: npm install -g ${PACKAGE}@${manifest.peerDependencies[PACKAGE]}`,
    !findChromium(config) && noChromium,
  ].filter(Boolean);
  if (problems.length > 0) throw new UsageError(["This workflow needs a browser.", ...problems].join("\n"));
}
