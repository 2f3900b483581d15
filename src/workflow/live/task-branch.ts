// The branch that a backlog lands on, which takes the place of the run's files.
import type { Work } from "../../job/land.ts";
import type { EventOf } from "../../journal/events/events.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import type { Ledger } from "../../journal/folds/ledger.ts";
import type { QueuedItem } from "../../journal/folds/queue.ts";
import { excerpt } from "../../text/format.ts";
import { lastBlock } from "../../verify/block/last-block.ts";
import { commitMessage } from "../../workspace/repository/commit-message.ts";
import {
  leadsTo,
  moveBranch,
  readBranch,
  snapshotOfCommit,
  TASK_TRAILER,
  taskCommits,
  writeCommit,
} from "../../workspace/repository/task-branch.ts";
import { whySurroundingsDiffer, whySubmodulesDiffer } from "../../workspace/copies/checkout-differences.ts";
import type { UserRepository } from "../../workspace/scan/user-repository.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { type Failure, Suspension } from "../run/stage.ts";
import { noteLeftInCopies } from "./copies.ts";
import { type Branch, type Lane, type LiveRun, recorder } from "./run.ts";

const LONGEST_BODY = 4000;

export function branchLane(run: LiveRun, name: string): Lane {
  const { repository } = run.workspace.place;
  if (!repository) throw new Error(`${run.workspace.root} is no longer in a git repository.`);
  return {
    name: MAIN_LANE,
    isCopy: true,
    diskless: true,
    workspace: () => Promise.resolve(run.workspace),
    branch: new TaskBranch(run, repository, name),
  };
}

class TaskBranch implements Branch {
  readonly #run: LiveRun;
  readonly #repository: UserRepository;
  readonly #name: string;

  constructor(run: LiveRun, repository: UserRepository, name: string) {
    this.#run = run;
    this.#repository = repository;
    this.#name = name;
  }

  get #tip(): { tree: Snapshot; commit: string } {
    const { ledger } = this.#run;
    const { tree } = ledger.lane(MAIN_LANE);
    return { tree, commit: ledger.commits.get(tree) ?? "" };
  }

  headAt(tree: Snapshot): ReturnType<Branch["headAt"]> {
    const commit = this.#run.ledger.commits.get(tree);
    return commit === undefined ? undefined : { branch: this.#name, commit, tree };
  }

  async checkSurroundings(key: string, commit = this.#tip.commit): Promise<void> {
    const obstacle = await whySurroundingsDiffer(this.#repository, this.#run.workspace.root, commit);
    if (obstacle) this.#pause(key, obstacle);
  }

  async catchUp(key: string): Promise<Snapshot> {
    const { ledger, workspace } = this.#run;
    const [repository, name] = [this.#repository, this.#name];
    const found = await readBranch(repository, name);
    if (!found) {
      const refusal = await moveBranch(repository, name, { to: this.#tip.commit });
      if (refusal) this.#pause(key, `The branch ${name} could not be made: ${refusal}`);
      return this.#tip.tree;
    }

    // The run was killed just as it moved the branch.
    const { committing } = ledger;
    if (committing && (await leadsTo(repository, committing.commit, found.commit))) {
      this.#noteLanded(committing);
    }

    if (found.inUse !== undefined) {
      this.#pause(key, `Nothing can land while ${name} is ${found.inUse}. Switch to another branch there.`);
    }
    const { commit, tree } = this.#tip;
    if (found.commit === commit) return tree;
    if (!(await leadsTo(repository, commit, found.commit))) {
      this.#pause(
        key,
        `The branch ${name} no longer holds ${commit.slice(0, 8)}, where the run left it. Put it back, or start a new backlog with --branch ${name}, which skips the tasks that it has.`,
      );
    }
    await this.checkSurroundings(key, found.commit);
    const obstacle = await whySubmodulesDiffer(repository, found.commit);
    if (obstacle) this.#pause(key, obstacle);
    const now = await snapshotOfCommit(workspace, found.commit);
    const added = await taskCommits(repository, [found.commit, `^${commit}`]);
    const tasks = added.map((each) => ({ id: each.task, commit: each.commit }));
    recorder(this.#run, key)({ type: "branch.moved", commit: found.commit, tree: now, tasks });
    return now;
  }

  async commit(item: QueuedItem, { from, to }: Work): Promise<Failure | undefined> {
    const { id, journal, ledger, workspace } = this.#run;
    const parent = this.#tip.commit;
    const body = summaryOf(ledger, item.key);
    const message = commitMessage({
      run: id,
      subject: item.title,
      body,
      trailers: [`${TASK_TRAILER}: ${item.id}`],
    });
    const written = await writeCommit(workspace, { parent, from, to, message });
    if ("error" in written) return { key: item.key, reason: "command", message: written.error };

    const intent = { key: item.group, item: item.key, commit: written.commit, tree: to };
    journal.append({ type: "item.committing", ...intent });
    journal.flush();
    const refusal = await moveBranch(this.#repository, this.#name, { from: parent, to: written.commit });
    if (refusal) this.#pause(item.key, `The branch ${this.#name} could not be moved: ${refusal}`);
    this.#noteLanded(intent);
    noteLeftInCopies(this.#run, ledger.within(item.key));
    return undefined;
  }

  #noteLanded({
    key,
    item,
    commit,
    tree,
  }: Pick<EventOf<"item.committing">, "key" | "item" | "commit" | "tree">): void {
    const from = this.#tip.tree;
    recorder(this.#run, key)({ type: "items.merged", landed: [item], conflicts: [], from, to: tree, commit });
  }

  #pause(key: string, message: string): never {
    throw new Suspension(key, { status: "paused", reason: "branch", message });
  }
}

/** What the item's last worker to change a file said of its work: its summary, and the rest of its answer. */
function summaryOf(ledger: Ledger, item: string): string {
  const job = ledger.within(item).findLast(({ kind, outcome }) => kind === "job" && outcome?.changed.length);
  const read = lastBlock(job?.history.findLast((event) => event.type === "attempt.answered")?.answer ?? "");
  const parts = new Set(["block" in read ? read.block.currentWork : "", job?.outcome?.output ?? ""]);
  return excerpt([...parts].join("\n\n").trim(), LONGEST_BODY);
}
