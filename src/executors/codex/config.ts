// The parts of codex's own configuration that bear on how it is started.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "smol-toml";
import * as z from "zod";
import type { TurnCopy } from "../../workspace/copies/confinement.ts";
import { pathInside } from "../../workspace/store/disk.ts";
import type { ExecutorSettings } from "../settings.ts";
import { codexHome } from "./account.ts";

const configSchema = z.object({
  projects: z.record(z.string(), z.object({ trust_level: z.string().optional() })).catch({}),
  model_providers: z.record(z.string(), z.object({ env_key: z.string().optional() })).catch({}),
});

/** A file that is missing or broken says nothing here. codex reports a broken one itself. */
function readConfig(cwd: string, file = "config.toml"): z.output<typeof configSchema> {
  try {
    return configSchema.parse(parse(readFileSync(join(codexHome(cwd), file), "utf8")));
  } catch {
    return { projects: {}, model_providers: {} };
  }
}

/** The variables that hold the keys of the user's own providers. */
export const codexKeyVariables = (cwd: string): string[] =>
  Object.values(readConfig(cwd).model_providers).flatMap(({ env_key }) => env_key ?? []);

/** The file of the profile that the user's own arguments choose. */
function profileFile({ command = [], args = [] }: ExecutorSettings): string | undefined {
  const name = /^(?:-p|--profile)[\n=]?(.+)$/m.exec([...command, ...args].join("\n"))?.[1];
  return name && `${name}.config.toml`;
}

/** The user's word on the project's folders, for the same folders of its copy. A project's settings count only if it is trusted. */
export function trustInCopy(
  { original, mainCheckout, top }: TurnCopy,
  settings: ExecutorSettings,
): Record<string, { trust_level: string }> {
  const projects = {
    ...readConfig(original).projects,
    ...readConfig(original, profileFile(settings)).projects,
  };
  // A linked worktree with no entry of its own has that of the main one.
  const entries = Object.entries({ [original]: projects[mainCheckout], ...projects }).flatMap(
    ([folder, entry]) => {
      const inner = pathInside(original, folder);
      return inner === undefined || entry?.trust_level === undefined
        ? []
        : [[resolve(top, inner), { trust_level: entry.trust_level }] as const];
    },
  );
  return Object.fromEntries(entries);
}
