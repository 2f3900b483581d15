import type { ASTNode } from "@marcbachmann/cel-js";
import type { Expression, Json } from "../model.ts";
import { callFunction, MACROS, parseExpression, sourceOf } from "./cel.ts";
import { applyOperator } from "./operators.ts";
import { Absent, Deferred, holds, isMap, kindOf, memberOf, type Names, Namespace } from "./value.ts";
import { settle, Unknown, ValueError } from "./value.ts";

const MAX_STEPS = 2_000_000;

interface Frame {
  names: Names;
  budget: { steps: number };
  /** Hears of each value that a member is read from. */
  onRead?: ((holder: unknown) => void) | undefined;
}

/** Computes a validated expression. A list or map may still hold `Unknown` parts in a dry run. */
export async function evaluate(
  expression: Expression,
  names: Names,
  onRead?: Frame["onRead"],
): Promise<Json | Unknown> {
  try {
    const value = await settle(
      await compute(parseExpression(expression), { names, onRead, budget: { steps: MAX_STEPS } }),
    );
    return value as Json | Unknown;
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    throw new ValueError(`${error.message}, in \`${expression.trim()}\``);
  }
}

async function compute(node: ASTNode, frame: Frame): Promise<unknown> {
  if (frame.budget.steps-- <= 0) throw new ValueError(`more than ${MAX_STEPS} steps are work for a script`);
  switch (node.op) {
    case "value":
      return typeof node.args === "bigint" ? Number(node.args) : node.args;
    case "id":
      return read(new Namespace(frame.names), node.args, node, frame);
    case ".":
      return read(await compute(node.args[0], frame), node.args[1], node, frame);
    case "[]":
      return read(await compute(node.args[0], frame), await compute(node.args[1], frame), node, frame);
    case "list":
      return computeAll(node.args, frame);
    case "map": {
      const entries: unknown[][] = [];
      for (const entry of node.args) entries.push(await computeAll(entry, frame));
      return Object.fromEntries(entries as [string, unknown][]);
    }
    case "!_": {
      const value = await test(node.args, frame);
      return value instanceof Unknown ? value : !value;
    }
    case "-_":
      return strictly(node, [0, await compute(node.args, frame)], (both) => applyOperator("-", 0, both[1]));
    case "&&":
    case "||":
      return decide(node.op === "||", node.args, (operand) => test(operand, frame));
    case "?:": {
      const condition = await test(node.args[0], frame);
      return condition instanceof Unknown ? condition : compute(node.args[condition ? 1 : 2], frame);
    }
    case "call":
      return node.args[0] === "has"
        ? has(node.args[1], frame)
        : call(node, node.args[0], node.args[1], frame);
    case "rcall": {
      const [name, receiver, rest] = node.args;
      if (MACROS.includes(name)) return loop(name, await compute(receiver, frame), rest, frame);
      return call(node, name, [receiver, ...rest], frame);
    }
    default: {
      const operands = await computeAll(node.args as ASTNode[], frame);
      // Joining lists and comparing with null need none of the parts.
      const shallow = operands.includes(null) || (node.op === "+" && operands.every(Array.isArray));
      if (shallow && !operands.some((operand) => operand instanceof Unknown)) {
        return applyOperator(node.op, operands[0], operands[1]);
      }
      return strictly(node, operands, ([left, right]) => applyOperator(node.op, left, right));
    }
  }
}

async function computeAll(nodes: ASTNode[], frame: Frame): Promise<unknown[]> {
  const values: unknown[] = [];
  for (const node of nodes) values.push(await compute(node, frame));
  return values;
}

function read(holder: unknown, key: unknown, node: ASTNode, { onRead }: Frame): unknown {
  onRead?.(holder);
  if (key instanceof Unknown) return key;
  const value = typeof key === "string" || typeof key === "number" ? memberOf(holder, key) : undefined;
  if (value !== undefined) return value instanceof Deferred ? value.get() : value;
  if (holder instanceof Namespace) throw new ValueError(`${sourceOf(node)} does not exist`);
  const found = isMap(holder)
    ? `the keys are ${JSON.stringify(Object.keys(holder).slice(0, 20))}; test for it with has()`
    : `the value is ${kindOf(holder)}${Array.isArray(holder) ? ` of ${holder.length}` : ""}`;
  throw new ValueError(`${sourceOf(node)} does not exist (${found})`);
}

/** Applies something that needs the whole of each value. */
async function strictly(
  node: ASTNode,
  values: unknown[],
  apply: (all: unknown[]) => unknown,
): Promise<unknown> {
  const settled = (await settle(values)) as unknown[];
  return holds(settled, Unknown) ? new Unknown(sourceOf(node)) : apply(settled);
}

async function call(node: ASTNode, name: string, operands: ASTNode[], frame: Frame): Promise<unknown> {
  const values = await computeAll(operands, frame);
  if (name === "size" && Array.isArray(values[0])) return values[0].length;
  return strictly(node, values, (settled) => callFunction(name, settled));
}

/** A condition. Null counts as false. */
async function test(node: ASTNode, frame: Frame): Promise<boolean | Unknown> {
  const value = (await compute(node, frame)) ?? false;
  if (typeof value === "boolean" || value instanceof Unknown) return value;
  throw new ValueError(`${sourceOf(node)} is ${kindOf(value)}, not true or false`);
}

/** Or (`decisive` is true) and and: one decisive operand settles it, even beside unknown ones. */
async function decide<T>(
  decisive: boolean,
  operands: T[],
  check: (operand: T) => Promise<boolean | Unknown>,
): Promise<boolean | Unknown> {
  let unknown: Unknown | undefined;
  for (const operand of operands) {
    const value = await check(operand);
    if (value === decisive) return decisive;
    if (value instanceof Unknown) unknown ??= value;
  }
  return unknown ?? !decisive;
}

/** Whether a field is there and is not null. */
async function has([field]: ASTNode[], frame: Frame): Promise<boolean | Unknown> {
  const lookUp = async (node: ASTNode): Promise<unknown> => {
    if (node.op !== ".") return compute(node, frame);
    const holder = await lookUp(node.args[0]);
    frame.onRead?.(holder);
    const value = memberOf(holder, node.args[1]) ?? null;
    if (value instanceof Absent && node === field) return null;
    return value instanceof Deferred ? value.get() : value;
  };
  const value = field ? await lookUp(field) : null;
  return value instanceof Unknown ? value : value !== null;
}

async function loop(
  macro: string,
  range: unknown,
  [variable, first, second]: ASTNode[],
  frame: Frame,
): Promise<unknown> {
  if (range instanceof Unknown) return range;
  const items: unknown = isMap(range) ? Object.keys(range) : (range ?? []);
  if (!Array.isArray(items) || !first) throw new ValueError(`${macro}() needs a list, not ${kindOf(range)}`);
  const at = (item: unknown): Frame => ({
    ...frame,
    names: (name) => (name === variable?.args ? item : frame.names(name)),
  });
  if (macro === "all" || macro === "exists") {
    return decide(macro === "exists", items, (item) => test(first, at(item)));
  }

  const filter = macro === "map" && !second ? undefined : first;
  const results: unknown[] = [];
  for (const item of items) {
    const keep = filter ? await test(filter, at(item)) : true;
    if (keep instanceof Unknown) return keep;
    if (keep) results.push(macro === "map" ? await compute(second ?? first, at(item)) : item);
  }
  return macro === "exists_one" ? results.length === 1 : results;
}
