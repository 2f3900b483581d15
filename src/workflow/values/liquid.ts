// Liquid, set up so that it reads our values and nothing else.
import {
  Context,
  defaultOperators,
  type Emitter,
  filters,
  IfTag,
  Liquid,
  type Template,
  toValue,
  UnlessTag,
} from "liquidjs";
import { Deferred, holds, isMap, memberOf, type Names, Namespace, settle, textOf, Unknown } from "./value.ts";

export const MAX_TEXT_LENGTH = 32_000_000;
const MAX_RENDER_MS = 20_000;

export type Mask = (text: string) => string;

type Filter = (this: { context: Context }, ...values: unknown[]) => unknown;

/** Filters that pick from or reorder a list. They must not fetch the deferred parts of its items. */
const STRUCTURAL =
  /^(default|size|first|last|slice|reverse|compact|concat|push|pop|shift|unshift|map|sum|sort|sort_natural|(where|reject|find|find_index|has|group_by)(_exp)?)$/;
/** Filters that read a whole value. Any other filter works on text, and gets lists and maps as JSON. */
const WHOLE = /^(json|jsonify|inspect|uniq|raw)$/;
const JOINING = /^(join|array_to_sentence_string)$/;

const flatten = (value: unknown): unknown => (Array.isArray(value) || isMap(value) ? textOf(value) : value);

function adapt(name: string, filter: Filter): Filter {
  return function* (given, ...rest): Generator<unknown, unknown, unknown> {
    const { context } = this;
    const masked = (value: unknown): unknown =>
      typeof value === "string" && context instanceof ValueContext && context.mask
        ? context.mask(value)
        : value;
    const input = masked(given);
    const unknown = [input, ...rest].find((value) => value instanceof Unknown);
    if (unknown && (name !== "default" || unknown === input)) {
      return new Unknown(`${unknown.reference} | ${name}`);
    }
    if (STRUCTURAL.test(name)) {
      const selectsByUnknown = /^(where|reject|find|has|group_by|sum)/.test(name) && holds(input, Unknown);
      return selectsByUnknown ? new Unknown(`a list | ${name}`) : yield filter.call(this, input, ...rest);
    }
    const value = yield settle(toValue(input));
    if (WHOLE.test(name)) return yield filter.call(this, value, ...rest);
    const subject = JOINING.test(name) && Array.isArray(value) ? value.map(flatten) : flatten(value);
    const others = (yield settle(rest)) as unknown[];
    return yield filter.call(this, masked(subject), ...others.map(flatten));
  };
}

type Operator = (...operands: unknown[]) => unknown;

const operators = Object.entries(defaultOperators as Record<string, Operator>).map(([name, operator]) => [
  name,
  (...operands: unknown[]): unknown => {
    // JavaScript would order null as if it were 0.
    if (/^[<>]/.test(name) && operands.includes(null)) return false;
    if (name === "and" && operands.some((value) => value === false || value === null)) return false;
    if (name === "or" && operands.includes(true)) return true;
    return operands.find((value) => value instanceof Unknown) ?? operator(...operands);
  },
]);

/** In a dry run, a condition that only a run can decide shows all of its branches, marked. */
function showingUndecided(Conditional: typeof IfTag): typeof IfTag {
  return class extends Conditional {
    override *render(context: Context, emitter: Emitter): Generator<unknown, void, string> {
      const condition: unknown = yield this.branches[0]?.value.value(context, true);
      if (!(condition instanceof Unknown)) return yield* super.render(context, emitter);
      const parts = this.branches.map(({ templates }, index): [string, Template[]] => [
        index === 0 ? `${this.name} ${this.token.args.trim()}` : "elsif",
        templates,
      ]);
      if (this.elseTemplates?.length) parts.push(["else", this.elseTemplates]);
      for (const [label, templates] of parts) {
        emitter.write(`‹${label}›`);
        yield this.liquid.renderer.renderTemplates(templates, context, emitter);
      }
      emitter.write(`‹end${this.name}›`);
    }
  };
}

export const liquid = new Liquid({
  strictVariables: true,
  strictFilters: true,
  lenientIf: true,
  ownPropertyOnly: true,
  templates: {},
  // A date then reads the same on every machine, and no time goes into looking up the system's locale.
  locale: "en-US",
  memoryLimit: MAX_TEXT_LENGTH,
  renderLimit: MAX_RENDER_MS,
  operators: Object.fromEntries(operators) as typeof defaultOperators,
  outputEscape: function* (this: { context: Context }, value: unknown): Generator<unknown, string, unknown> {
    const text = textOf(yield settle(toValue(value)));
    this.context.memoryLimit.use(text.length);
    return text;
  } as unknown as (value: unknown) => string,
});

for (const [name, filter] of Object.entries(filters)) {
  liquid.registerFilter(
    name,
    adapt(name, (typeof filter === "function" ? filter : filter.handler) as Filter),
  );
}
// A resumed run must compute the same text again.
liquid.unregisterFilter("sample");
for (const readsFiles of ["include", "render", "layout", "block"]) delete liquid.tags[readsFiles];
liquid.registerTag("if", showingUndecided(IfTag));
liquid.registerTag("unless", showingUndecided(UnlessTag as unknown as typeof IfTag));

export class ValueContext extends Context {
  /** Applied to a text before a filter can cut or respell a secret in it. */
  readonly mask: Mask | undefined;

  constructor(names: Names, mask?: Mask) {
    super(Object.create(null) as object, liquid.options, { globals: new Namespace(names) }, { liquid });
    this.mask = mask;
  }

  /** `where`, `find` and `group_by` read each item through this. An item may lack the key they ask for. */
  override spawn(item: unknown): Context {
    const context = new ValueContext((name) => memberOf(item, name));
    context.strictVariables = false;
    return context;
  }

  override readProperty(holder: object, property: Parameters<Context["readProperty"]>[1]): unknown {
    const key: unknown = toValue(property);
    if (key instanceof Unknown) return key;
    let value = memberOf(holder, key as string | number);
    if (value === undefined && !(holder instanceof Namespace)) {
      value = super.readProperty(holder, property);
      if (Array.isArray(holder) && (key === "first" || key === "last")) value ??= null;
    }
    return value instanceof Deferred ? value.get() : value;
  }
}
