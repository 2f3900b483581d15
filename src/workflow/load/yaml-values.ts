// YAML nodes to JSON. The library's own conversion takes time in the square of the number of aliases.
import { isAlias, isMap, isNode, isScalar, isSeq, type Node, type YAMLMap } from "yaml";
import { quote } from "../../text/nearest.ts";
import type { Json } from "../model.ts";
import { type SourceFile, YamlPosition } from "./yaml-position.ts";

export const MAX_DEPTH = 64;
const MAX_VALUES = 500_000;
export const TOO_DEEP = `values are nested more than ${MAX_DEPTH} deep`;

/** A converted node, with the size and depth it has once its aliases are expanded. */
interface Converted {
  value: Json;
  size: number;
  depth: number;
}

interface Conversion {
  file: SourceFile;
  anchors: Map<string, { node: Node; converted: Converted }>;
  /** Set when the values cannot be trusted enough to check any further. */
  broken: boolean;
}

/** Undefined when the document has faults that make its values meaningless. */
export function valueOf(root: unknown, file: SourceFile): Json | undefined {
  const conversion: Conversion = { file, anchors: new Map(), broken: false };
  const { value } = convert(root, 0, conversion);
  return conversion.broken ? undefined : value;
}

function convert(node: unknown, level: number, conversion: Conversion): Converted {
  const nothing = { value: null, size: 1, depth: 0 };
  if (!isNode(node)) return nothing;
  const { file, anchors } = conversion;
  const start = node.range?.[0] ?? 0;
  const refuse = (message: string): Converted => {
    if (!conversion.broken) file.error(start, message);
    conversion.broken = true;
    return nothing;
  };
  if (level > MAX_DEPTH) return refuse(TOO_DEEP);

  if (isAlias(node)) {
    const anchor = anchors.get(node.source);
    if (!anchor) {
      return refuse(
        `${quote(`*${node.source}`)} is a YAML alias with no anchor before it; a glob needs quotes`,
      );
    }
    file.targets.set(node, anchor.node);
    return level + anchor.converted.depth > MAX_DEPTH ? refuse(TOO_DEEP) : anchor.converted;
  }

  let converted: Converted = nothing;
  if (isScalar(node)) {
    const value = node.value as Json;
    // A long string counts for more, or aliases could repeat it without limit.
    converted = { value, size: typeof value === "string" ? 1 + (value.length >> 6) : 1, depth: 0 };
  } else if (isSeq(node)) {
    const items = node.items.map((item) => convert(item, level + 1, conversion));
    converted = holding(
      items.map((item) => item.value),
      items,
    );
  } else if (isMap(node)) {
    converted = convertMap(node, level, conversion);
  }
  if (converted.size > MAX_VALUES) {
    return refuse(`this holds more than ${MAX_VALUES} values once aliases are expanded`);
  }

  if (node.tag && node.tag !== "tag:yaml.org,2002:str") {
    const tag = node.tag.replace("tag:yaml.org,2002:", "!!");
    const message = `${tag} is read as a YAML tag; put the value in quotes, as in ${quote(tag)}`;
    file.error(Math.max(0, file.text.lastIndexOf(tag, start)), message);
    // Carry on with what was meant, so that the tag causes no second error.
    if (isScalar(node)) converted = { ...nothing, value: `${tag} ${node.source}`.trim() };
  }
  if (node.anchor) anchors.set(node.anchor, { node, converted });
  return converted;
}

function convertMap(node: YAMLMap, level: number, conversion: Conversion): Converted {
  const { file } = conversion;
  const start = node.range?.[0] ?? 0;
  if (node.flow && file.text.startsWith("{{", start)) {
    file.error(start, 'a value that starts with "{{" needs quotes, or YAML reads it as a map');
    return { value: file.text.slice(start, node.range?.[1]), size: 1, depth: 0 };
  }

  const values = new Map<string, Json>();
  const entries = new Map<string, { key: Node; value: Node | undefined }>();
  const written = new Set<string>();
  const parts: Converted[] = [];
  for (const { key, value } of node.items) {
    const part = convert(value, level + 1, conversion);
    parts.push(part);
    const name = isScalar(key) ? (key.source ?? "") : undefined;
    const complain = (message: string): void =>
      new YamlPosition(file, isNode(key) ? key : node).error(message);
    if (name === undefined || name === "__proto__") complain("this cannot be a key");
    else if (written.has(name)) complain(`the key ${quote(name)} appears twice`);
    else if (name === "<<") {
      const sources = (isSeq(value) ? value.items : [value]).map(
        (item) => file.targets.get(item as Node) ?? item,
      );
      const merged = [part.value].flat() as Record<string, Json>[];
      for (const [index, source] of sources.entries()) {
        if (!isMap(source) || !file.entries.has(source)) complain("<< merges maps only");
        else if (part.size <= MAX_VALUES) {
          for (const [inherited, entry] of file.entries.get(source) ?? []) {
            if (entries.has(inherited)) continue;
            entries.set(inherited, entry);
            values.set(inherited, merged[index]?.[inherited] ?? null);
          }
        }
      }
    } else {
      written.add(name);
      values.set(name, part.value);
      entries.set(name, { key: key as Node, value: isNode(value) ? value : undefined });
    }
  }
  file.entries.set(node, entries);
  return holding(Object.fromEntries(values), parts);
}

function holding(value: Json, parts: Converted[]): Converted {
  return {
    value,
    size: parts.reduce((sum, part) => sum + part.size, 1),
    depth: 1 + parts.reduce((deepest, part) => Math.max(deepest, part.depth), 0),
  };
}
