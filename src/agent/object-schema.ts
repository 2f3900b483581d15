// Anthropic and OpenAI refuse a whole request if one tool's schema has a choice at its top.
import type { JSONSchema7 } from "@ai-sdk/provider";

const COMBINATORS = ["anyOf", "oneOf", "allOf"] as const;

type Properties = NonNullable<JSONSchema7["properties"]>;

/** The schema, and all that it is combined from. A reference is followed once, so a cycle ends. */
function partsOf(root: JSONSchema7): Set<JSONSchema7> {
  const parts = new Set([root]);
  // The loop also visits the parts that are added on the way.
  for (const part of parts) {
    const name = part.$ref?.split("/").at(-1) ?? "";
    const named = root.$defs?.[name] ?? root.definitions?.[name];
    for (const inner of [named, ...COMBINATORS.flatMap((key) => part[key] ?? [])]) {
      if (typeof inner === "object") parts.add(inner);
    }
  }
  return parts;
}

/** A property that several parts describe may take any of their forms. */
function allProperties(root: JSONSchema7): Properties {
  const entries = [...partsOf(root)].flatMap(({ properties = {} }) => Object.entries(properties));
  const formsOf = (name: string): Properties[string] => {
    const forms = entries.filter(([other]) => other === name).map(([, form]) => form);
    const distinct = [...new Map(forms.map((form) => [JSON.stringify(form), form])).values()];
    return distinct.length > 1 ? { anyOf: distinct } : (distinct[0] ?? true);
  };
  return Object.fromEntries(entries.map(([name]) => [name, formsOf(name)]));
}

/** One object with the properties of every choice. The choices move to its description, and the tool enforces them. */
export function asObjectSchema(schema: JSONSchema7): JSONSchema7 {
  const { anyOf, oneOf, allOf, ...rest } = schema;
  if (!anyOf && !oneOf && !allOf) return schema;
  const rule = `The input must also fit this schema: ${JSON.stringify({ anyOf, oneOf, allOf })}`;
  return {
    ...rest,
    type: "object",
    properties: allProperties(schema),
    description: [rest.description ?? [], rule].flat().join("\n"),
  };
}
