// Proves a change that no job made: the working files, or a commit, against an earlier commit.

import type { Proof, TestTerms } from "../../journal/events/proof.ts";
import { stateFolder } from "../../paths/project.ts";

import { testCommandOf } from "../../proof/project-commands.ts";
import { prove } from "../../proof/prove.ts";
import type { ProofSite } from "../../proof/runs/test-bed.ts";
import { CONFIG_FILE, withTopFiles } from "../../proof/top-files.ts";
import { UsageError } from "../../text/usage-error.ts";
import { learnSecrets } from "../../verify/secrets/env-files.ts";
import { CopyError } from "../../workspace/copies/setup.ts";
import { asCheckedOut } from "../../workspace/repository/checked-out.ts";
import { EMPTY_TREE } from "../../workspace/store/trees.ts";
import { type Snapshot, Workspace } from "../../workspace/workspace.ts";
import { type Config, loadConfig } from "../config/config.ts";
import { overlaid } from "../config/overlaid.ts";
import { whyUnconfined } from "../config/sandbox.ts";
import { testBedWithoutRun } from "../run/test-bed.ts";
import { comparedCommits } from "./compared-commits.ts";

export interface ChangeRequest extends Pick<ProofSite, "onCopying" | "onStart" | "onEnd"> {
  root: string;
  base?: string | undefined;
  rev?: string | undefined;
  /** These win over the configuration. */
  terms: Partial<TestTerms>;
  signal: AbortSignal;
  /** Called before anything runs. */
  onPlan?: ((plan: ChangePlan) => void) | undefined;
}

export interface ChangePlan {
  from: string;
  changed: string[];
  run: TestTerms["run"];
  source: "given" | "configuration" | "project";
  /** Why the tests will not run in a sandbox, if they will not. */
  unconfined: string | undefined;
}

/** Throws a `UsageError` if there is nothing to compare with, or no way to run the tests. */
export async function proveChange(request: ChangeRequest): Promise<Proof> {
  const workspace = await Workspace.open({ root: request.root, home: stateFolder() });
  try {
    return await proveIn(workspace, request);
  } catch (error) {
    throw error instanceof CopyError && !request.signal.aborted ? new UsageError(error.message) : error;
  } finally {
    workspace.close();
  }
}

async function proveIn(workspace: Workspace, request: ChangeRequest): Promise<Proof> {
  const { root, place } = workspace;
  const { repository } = place;
  if (!repository) {
    throw new UsageError(`${root} is not in a git repository, so there is no commit to compare with.`);
  }
  const { from, to } = await comparedCommits(repository, request);
  const [onDisk] = await Promise.all([workspace.snapshot(), learnSecrets(root)]);
  const before = await asCheckedOut(workspace, repository, from, onDisk, { exact: to !== undefined });
  const after =
    to === undefined ? onDisk : await asCheckedOut(workspace, repository, to, onDisk, { exact: true });

  const config = await configBefore(workspace, before, onDisk);
  const chosen = request.terms.run ?? config.tests.run;
  const run = chosen ?? (await testCommandOf(workspace, { before, after }));
  if (run === undefined) {
    throw new UsageError(
      `No test command was found. Give one with --test COMMAND, or commit one as \`tests\` in ${CONFIG_FILE}.`,
    );
  }
  request.onPlan?.({
    from,
    changed: (await workspace.changes(before, after)).map(({ path }) => path),
    run,
    source: request.terms.run ? "given" : chosen ? "configuration" : "project",
    unconfined: await whyUnconfined(config.sandbox),
  });

  const bed = testBedWithoutRun(workspace, config, before, request);
  try {
    const terms = { ...overlaid(config.tests, request.terms), run };
    return await prove(bed, { before, after, onDisk, terms, signal: request.signal });
  } finally {
    await bed.close();
  }
}

/** The old side's, so that a change cannot excuse itself. One that git ignores is the same on both sides. */
async function configBefore(workspace: Workspace, before: Snapshot, onDisk: Snapshot): Promise<Config> {
  const rules = await workspace.diff(before, onDisk, [".gitignore", ".harness-kit/.gitignore"]);
  const isTracked = (await workspace.place.repository?.tracked())?.has(CONFIG_FILE);
  const isNewlyIgnored = !isTracked && /^\+.*(harness-kit|config\.yaml)/m.test(rules);
  const tree = isNewlyIgnored ? await workspace.overlay(before, EMPTY_TREE, [CONFIG_FILE]) : before;
  if (!workspace.differs(tree, onDisk, CONFIG_FILE)) return loadConfig(workspace.root);
  return withTopFiles(workspace, tree, (folder) => {
    try {
      return loadConfig(folder);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      throw new UsageError(`Before the change:\n${error.message.replaceAll(`${folder}/`, "")}`);
    }
  });
}
