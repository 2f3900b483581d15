import type { ASTNode, ParseError } from "@marcbachmann/cel-js";
import type { Expression } from "../../model.ts";
import { celMessage, parseExpression, sourceOf } from "../../values/cel.ts";
import type { YamlPosition } from "../yaml-position.ts";
import { type Checking, shapeOfCall } from "./calls.ts";
import type { Reach } from "./reach.ts";
import {
  ANY,
  BOOLEAN,
  hintOf,
  listShape,
  NUMBER,
  type Shape,
  stepInto,
  STRING,
  wordProblem,
} from "./shape.ts";

/** Reports what is wrong with a CEL expression, which must give a `wanted`, and gives its shape. */
export function checkExpression(
  text: Expression,
  wanted: "boolean" | "list",
  place: YamlPosition,
  reach: Reach,
): Shape {
  const report = (message: string, offset: number): Shape => {
    place.error(message, { text, offset });
    return ANY;
  };
  let root: ASTNode;
  try {
    root = parseExpression(text);
  } catch (error) {
    const hint = text.includes("{{")
      ? "; this is CEL, so write it without {{ }}"
      : /\b(and|or|not)\b/.test(text)
        ? "; CEL writes and, or and not as &&, || and !"
        : "";
    return report(
      `this expression does not parse: ${celMessage(error)}${hint}`,
      (error as ParseError).range?.start ?? 0,
    );
  }
  return expect(wanted, root, {
    reach,
    expect,
    locals: new Map(),
    fault: (message, node) => report(message, node.start),
  });
}

function expect(kind: Shape["kind"], node: ASTNode, checking: Checking): Shape {
  const shape = shapeOf(node, checking);
  if (kind === "any" || shape.kind === "any" || shape.kind === kind) return shape;
  return checking.fault(
    `${sourceOf(node)} is a ${shape.kind}, where a ${kind} is needed${hintOf(shape)}`,
    node,
  );
}

const common = (shapes: Shape[]): Shape => {
  const [first = ANY] = shapes;
  if (shapes.every((shape) => shape === first)) return first;
  if (shapes.some((shape) => shape.kind !== first.kind) || first.kind === "map") return ANY;
  return first.kind === "list" ? listShape(ANY) : { kind: first.kind };
};

function shapeOf(node: ASTNode, checking: Checking): Shape {
  const { reach, locals } = checking;
  switch (node.op) {
    case "value": {
      const kind = typeof node.args;
      if (kind === "object") {
        return node.args === null ? ANY : checking.fault("bytes and uints are not JSON", node);
      }
      return kind === "string" ? STRING : kind === "boolean" ? BOOLEAN : NUMBER;
    }
    case "id":
      return (
        locals.get(node.args) ?? reach.field(node.args) ?? checking.fault(reach.missing(node.args), node)
      );
    case ".":
    case "[]": {
      const [holder, index] = node.args;
      if (typeof index !== "string") shapeOf(index, checking);
      const literal = typeof index === "string" ? index : index.op === "value" ? index.args : undefined;
      const key = typeof literal === "string" ? literal : undefined;
      const next = stepInto(shapeOf(holder, checking), key, sourceOf(holder));
      return "problem" in next ? checking.fault(next.problem, node) : next;
    }
    case "list":
      return listShape(common(node.args.map((item) => shapeOf(item, checking))));
    case "map":
      for (const [key, value] of node.args) for (const part of [key, value]) shapeOf(part, checking);
      return ANY;
    case "!_":
    case "&&":
    case "||":
      for (const operand of [node.args].flat()) expect("boolean", operand, checking);
      return BOOLEAN;
    case "-_":
      return expect("number", node.args, checking);
    case "?:":
      expect("boolean", node.args[0], checking);
      return common([shapeOf(node.args[1], checking), shapeOf(node.args[2], checking)]);
    case "call":
      return shapeOfCall(node, node.args[0], undefined, node.args[1], checking);
    case "rcall":
      return shapeOfCall(node, node.args[0], node.args[1], node.args[2], checking);
    default:
      return shapeOfOperation(node, node.args as [ASTNode, ASTNode], checking);
  }
}

function shapeOfOperation(node: ASTNode, [left, right]: [ASTNode, ASTNode], checking: Checking): Shape {
  const { op } = node;
  const hyphenated = op === "-" ? hyphenProblem(node, checking.reach) : undefined;
  if (hyphenated) return checking.fault(hyphenated, node);

  const [a, b] = [shapeOf(left, checking), shapeOf(right, checking)];
  const compare = (shape: Shape, holder: ASTNode, other: ASTNode): void => {
    const problem = other.op === "value" && wordProblem(shape, other.args, sourceOf(holder));
    if (problem) checking.fault(problem, other);
  };
  const mismatch = (): Shape =>
    checking.fault(`${op} cannot take a ${a.kind} and a ${b.kind}${hintOf(a, b)}`, node);
  const kinds = [a.kind, b.kind].filter((kind) => kind !== "any");

  if (op === "in") {
    if (right.op === "list") for (const item of right.args) compare(a, left, item);
    if (b.kind === "list") compare(b.item, right, left);
    if (["any", "list", "map"].includes(b.kind)) return BOOLEAN;
    return checking.fault(`in needs a list or a map, not a ${b.kind}; for text, use .contains(…)`, right);
  }
  if (new Set(kinds).size > 1) return mismatch();
  if (op === "==" || op === "!=") {
    compare(a, left, right);
    compare(b, right, left);
    return BOOLEAN;
  }
  const ordering = /^[<>]/.test(op);
  const allowed = ordering ? ["number", "string"] : op === "+" ? ["number", "string", "list"] : ["number"];
  if (kinds.some((kind) => !allowed.includes(kind))) {
    return checking.fault(`${op} cannot take a ${kinds[0]}`, node);
  }
  return ordering ? BOOLEAN : op === "+" ? common([a, b]) : NUMBER;
}

/** CEL reads `check-env.ok` as a subtraction. */
function hyphenProblem(node: ASTNode, reach: Reach): string | undefined {
  const inputs = reach.field("inputs");
  for (const match of node.input.slice(node.start).matchAll(/(\.?)(\w+(?:-\w+)+)/g)) {
    const [, dot, name = ""] = match;
    if (match.index > node.end - node.start) break;
    if (!reach.declared.has(name) && !(inputs?.kind === "map" && inputs.field(name))) continue;
    return `CEL reads ${name} as a subtraction; write ${dot ? "" : "phases"}["${name}"]${dot ? ` in place of .${name}` : ""}`;
  }
  return undefined;
}
