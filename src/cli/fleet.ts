import type { Host } from "../runtime/plan/host.ts";

/** Lets a run send its jobs to Temporal. One that names no server loads none of that. */
export const withFleet = (host: Host): Host => ({
  ...host,
  async findFleet(plan, overrides) {
    if ((overrides.temporal ?? overrides.gitRemote ?? plan.config.temporal.address) === undefined) {
      return undefined;
    }
    return (await import("../integrations/temporal/fleet.ts")).findFleet(plan, overrides);
  },
});
