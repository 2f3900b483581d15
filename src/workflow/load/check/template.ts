import {
  AssignTag,
  ForTag,
  Liquid,
  LiquidError,
  Output,
  Tag,
  type Template as Part,
  type Token,
  toValueSync,
  TypeGuards,
  Value,
} from "liquidjs";
import { quote, suggest } from "../../../text/nearest.ts";
import type { Template } from "../../model.ts";
import { liquid } from "../../values/liquid.ts";
import { isComputed, liquidMessage } from "../../values/template.ts";
import type { YamlPosition } from "../yaml-position.ts";
import { ANY, type MapShape, NUMBER, type Shape, stepInto, STRING, wordProblem } from "./shape.ts";

const MAX_TAGS = 5000;

const NOT_LIQUID = "Liquid cannot read this; it has and, or, not, comparisons, and filters such as | plus: 1";
const LITERAL_HINT = "to write {{ or {% as text, put it between {% raw %} and {% endraw %}";

/** It lets unknown filters and banned tags through, so that the rest of the template is checked too. */
const tolerant = new Liquid({ templates: {} });

interface Checking {
  names: MapShape;
  /** Variables that the template itself sets. */
  locals: Map<string, Shape>;
  report(message: string, at: { begin: number }): void;
}

/** Reports what is wrong with a template, and gives the shape of its value. */
export function checkTemplate(text: Template, place: YamlPosition, names: MapShape): Shape {
  if (!isComputed(text)) return STRING;
  // Liquid's parser slows down sharply on far more than this.
  if (text.split(/\{[{%]/, MAX_TAGS + 2).length > MAX_TAGS + 1) {
    place.error(`a template may have at most ${MAX_TAGS} outputs and tags`);
    return ANY;
  }
  let parts: Part[];
  try {
    parts = tolerant.parse(text);
  } catch (error) {
    const offset = LiquidError.is(error) ? error.token.begin + error.token.getText().search(/\S|$/) : 0;
    place.error(syntaxMessage(error as Error), { text, offset });
    return ANY;
  }
  const checking: Checking = {
    names,
    locals: new Map(),
    report: (message, { begin }) => place.error(message, { text, offset: begin }),
  };
  for (const part of parts) checkPart(part, checking);
  const [only] = parts;
  const whole = parts.length === 1 && only instanceof Output;
  return whole ? shapeOfValue(only.value, checking) : STRING;
}

function syntaxMessage(error: Error): string {
  const message = liquidMessage(error);
  if (message.startsWith('expected "|"')) return NOT_LIQUID;
  return `this template does not parse: ${message.slice(0, 200)}; ${LITERAL_HINT}`;
}

function checkPart(part: Part, checking: Checking): void {
  if (part instanceof Tag && !liquid.tags[part.name]) {
    return checking.report(
      `a template cannot use ${part.name}, or any file; use promptFile or contextFiles`,
      part.token,
    );
  }
  const [first = ANY] = Array.from(part.arguments?.() ?? [], (argument) =>
    argument instanceof Value ? shapeOfValue(argument, checking) : shapeOfToken(argument, checking),
  );
  const { locals } = checking;
  for (const { content } of part.localScope?.() ?? []) {
    // A second assignment may be in another branch, so either could be the one that counts.
    locals.set(content, part instanceof AssignTag && !locals.has(content) ? first : ANY);
  }
  const shadowed = Array.from(part.blockScope?.() ?? [], (name) => [name, locals.get(name)] as const);
  for (const [name] of shadowed) locals.set(name, ANY);
  if (part instanceof ForTag && first.kind === "list") locals.set(part.variable, first.item);

  for (const child of part.children ? toValueSync(part.children(false, true)) : []) {
    checkPart(child, checking);
  }
  for (const [name, shape] of shadowed) {
    if (shape) locals.set(name, shape);
    else locals.delete(name);
  }
}

function shapeOfValue({ initial, filters }: Pick<Value, "initial" | "filters">, checking: Checking): Shape {
  const { postfix } = initial;
  const shapes = postfix.map((token) => shapeOfToken(token, checking));
  for (const [index, token] of postfix.entries()) {
    if (!TypeGuards.isOperatorToken(token) || !["==", "!="].includes(token.operator)) continue;
    const [left, right] = [postfix[index - 2], postfix[index - 1]];
    if (!left || !right || !TypeGuards.isQuotedToken(right)) continue;
    const problem = wordProblem(shapes[index - 2] ?? ANY, right.content, left.getText());
    if (problem) checking.report(problem, right);
  }
  // Liquid ignores what it cannot read, so `{{ a b }}` would print `a`.
  const last = postfix.reduce<Token | undefined>((a, b) => (a && a.end > b.end ? a : b), undefined);
  const operands = postfix.filter((token) => !TypeGuards.isOperatorToken(token)).length;
  if (last && operands > 1 && operands === postfix.length) {
    checking.report(NOT_LIQUID, last);
  }
  for (const { name } of filters.filter((filter) => !liquid.filters[filter.name])) {
    const begin = last?.input.indexOf(name, last.end) ?? 0;
    checking.report(`unknown filter ${quote(name)}${suggest(name, Object.keys(liquid.filters))}`, { begin });
  }
  for (const argument of filters.flatMap((filter) => filter.args)) {
    const token = Array.isArray(argument) ? argument[1] : argument;
    if (token) shapeOfToken(token, checking);
  }
  return filters.length === 0 && shapes.length === 1 ? (shapes[0] ?? ANY) : ANY;
}

function shapeOfToken(token: Token, checking: Checking): Shape {
  if (TypeGuards.isRangeToken(token)) {
    for (const end of [token.lhs, token.rhs]) shapeOfToken(end, checking);
    return { kind: "list", item: NUMBER };
  }
  if (!TypeGuards.isPropertyAccessToken(token)) return ANY;

  let shape: Shape = token.variable ? ANY : checking.names;
  for (const [index, property] of token.props.entries()) {
    const literal = "content" in property ? property.content : undefined;
    const key = typeof literal === "string" || typeof literal === "number" ? literal : undefined;
    if (key === undefined) shapeOfToken(property, checking);
    const holder = token.input.slice(token.begin, property.begin).replace(/[.[]\s*$/, "");
    const local = index === 0 ? checking.locals.get(String(key)) : undefined;
    const next: Shape | { problem: string } =
      local ?? builtIn(shape, key, index) ?? stepInto(shape, key, holder);
    if ("problem" in next) {
      checking.report(next.problem, property);
      return ANY;
    }
    shape = next;
  }
  if (shape === checking.names) checking.report('phases needs a name, as in phases["check-env"]', token);
  return shape;
}

/** The members that Liquid adds. */
function builtIn(shape: Shape, key: string | number | undefined, index: number): Shape | undefined {
  if (index === 0 || (shape.kind === "map" && shape.field(String(key)))) return undefined;
  if (key === "size") return NUMBER;
  return shape.kind === "list" && (key === "first" || key === "last") ? shape.item : undefined;
}
