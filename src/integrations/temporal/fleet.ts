import type { Overrides } from "../../journal/events/run-events.ts";
import type { Fleet } from "../../runtime/plan/host.ts";
import type { Plan } from "../../runtime/plan/plan.ts";
import { Coordinator } from "./coordinator.ts";
import { checkFolders, foldersOf } from "./folders.ts";
import { loadClient } from "./packages.ts";
import { Queue } from "./queue.ts";
import { gitUrlOf, settingsOf } from "./settings.ts";

/** The workers that the flags or the configuration name, once the server and the git remote have answered. */
export async function findFleet(plan: Plan, overrides: Overrides): Promise<Fleet | undefined> {
  const { root, config, workflow } = plan;
  const settings = settingsOf(root, config, overrides);
  if (!settings) return undefined;
  checkFolders(workflow, foldersOf(root));
  const temporal = loadClient(root);
  const gitUrl = await gitUrlOf(root, settings);
  const queue = await Queue.connect(temporal, settings);
  return (run) => new Coordinator(run, queue, gitUrl);
}
