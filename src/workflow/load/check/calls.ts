// The checks of CEL's functions and macros.
import type { ASTNode } from "@marcbachmann/cel-js";
import { quote, suggest } from "../../../text/nearest.ts";
import { FUNCTIONS, MACROS, sourceOf } from "../../values/cel.ts";
import type { Reach } from "./reach.ts";
import { ANY, BOOLEAN, hintOf, listShape, type Shape, STRING } from "./shape.ts";

export interface Checking {
  reach: Reach;
  /** The variables of the macros around this point. */
  locals: ReadonlyMap<string, Shape>;
  /** Reports a fault. The faulty part could then be anything, so that it causes no more. */
  fault(message: string, node: ASTNode): Shape;
  /** Checks a part of the expression, which must be of this kind. */
  expect: (kind: Shape["kind"], node: ASTNode, checking: Checking) => Shape;
}

export function shapeOfCall(
  node: ASTNode,
  name: string,
  receiver: ASTNode | undefined,
  rest: ASTNode[],
  checking: Checking,
): Shape {
  if (receiver && MACROS.includes(name)) return shapeOfMacro(node, name, receiver, rest, checking);
  if (name === "has" && !receiver) {
    if (rest[0]?.op !== "." || rest.length > 1) {
      return checking.fault("has() takes one field, as in has(a.data.b)", node);
    }
    checking.expect("any", rest[0], checking);
    return BOOLEAN;
  }
  const known = Object.hasOwn(FUNCTIONS, name) ? FUNCTIONS[name] : undefined;
  if (!known) {
    return checking.fault(
      `unknown function ${quote(name)}${suggest(name, [...Object.keys(FUNCTIONS), ...MACROS, "has"])}`,
      node,
    );
  }
  const operands = receiver ? [receiver, ...rest] : rest;
  const takes = known.on ? [known.on, ...known.takes] : known.takes;
  const optional = known.takes.length - (known.least ?? known.takes.length);
  if (operands.length > takes.length || operands.length < takes.length - optional) {
    return checking.fault(
      `${name} is called as ${known.on ? `${known.on}.` : ""}${name}(${known.takes.join(", ")})`,
      node,
    );
  }
  const [subject] = operands.map((operand, index) =>
    checking.expect(takes[index] ?? "any", operand, checking),
  );
  if (name === "size" && (subject?.kind === "number" || subject?.kind === "boolean")) {
    return checking.fault(`a ${subject.kind} has no size`, node);
  }
  return known.gives === "list" ? listShape(STRING) : { kind: known.gives };
}

function shapeOfMacro(
  node: ASTNode,
  name: string,
  receiver: ASTNode,
  rest: ASTNode[],
  checking: Checking,
): Shape {
  const [variable, first, second] = rest;
  if (variable?.op !== "id" || !first || rest.length > (name === "map" ? 3 : 2)) {
    return checking.fault(`${name} is called as list.${name}(x, …)`, node);
  }
  const range = checking.expect("any", receiver, checking);
  if (!["any", "list", "map"].includes(range.kind)) {
    return checking.fault(
      `${sourceOf(receiver)} is a ${range.kind}, where a list is needed${hintOf(range)}`,
      receiver,
    );
  }
  const item = range.kind === "list" ? range.item : ANY;
  const inner = { ...checking, locals: new Map([...checking.locals, [variable.args, item]]) };
  if (name !== "map" || second) checking.expect("boolean", first, inner);
  if (name === "map") return listShape(checking.expect("any", second ?? first, inner));
  return name === "filter" ? listShape(item) : BOOLEAN;
}
