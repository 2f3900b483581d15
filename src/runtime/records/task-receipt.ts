import { isWithin } from "../../journal/folds/ledger.ts";
import type { Receipt } from "../../journal/folds/receipt.ts";

/** The part of a backlog's receipt that is about one task. Without that task, the whole. */
export function receiptOfTask(receipt: Receipt, taskId: string | null | undefined): Receipt {
  const task = receipt.tasks?.find(({ id }) => id === taskId);
  if (!task) return receipt;
  const isOwn = ({ phase }: { phase: string }): boolean => isWithin(phase, task.key);
  const phases = receipt.phases.filter(({ key }) => isOwn({ phase: key }));
  const { facts, absent, earlier } = receipt;
  return {
    ...receipt,

    task: task.title,
    trust: task.trust,
    usage: task.usage,
    knownUsd: 0,
    elapsedMs: phases.reduce(
      (sum, { kind, elapsedMs }) => sum + (kind === "group" || kind === "use" ? 0 : elapsedMs),
      0,
    ),
    facts: facts.filter(isOwn),
    absent: absent.filter(isOwn),
    earlier: earlier.filter(isOwn),
    phases,
    tasks: undefined,
  };
}
