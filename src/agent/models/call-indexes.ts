// Some chat servers give every call in a reply the index 0, which mixes up their arguments.
import { lineSplitter } from "../../process/output.ts";
import { httpFetch } from "../http.ts";

interface Chunk {
  choices?: { delta?: { tool_calls?: CallDelta[] | null } }[];
}

interface CallDelta {
  index?: number;
  id?: string | null;
  function?: { name?: string | null };
}

/** A new id with a name begins a call. Any other piece continues the latest call of its index. */
function renumberer(): (line: string) => string {
  const latest = new Map<number | undefined, { id: CallDelta["id"]; index: number }>();
  let count = 0;

  function renumber(delta: CallDelta): void {
    let call = latest.get(delta.index);
    if (!call || (delta.id && delta.function?.name && call.id && delta.id !== call.id)) {
      call = { id: delta.id, index: count++ };
      latest.set(delta.index, call);
    }
    delta.index = call.index;
  }

  return (line) => {
    if (!line.startsWith("data:") || !line.includes('"tool_calls"')) return line;
    const chunk = JSON.parse(line.slice("data:".length)) as Chunk;
    chunk.choices?.[0]?.delta?.tool_calls?.forEach(renumber);
    return `data: ${JSON.stringify(chunk)}`;
  };
}

/** `fetch`, with an index of its own for each call in a streamed reply. */
export const fetchWithDistinctIndexes: typeof fetch = async (...request) => {
  const response = await httpFetch(...request);
  if (!response.ok || !response.body) return response;

  const renumbered = renumberer();
  let lines: ReturnType<typeof lineSplitter>;
  const rewrite = new TransformStream<string, string>({
    start(output) {
      lines = lineSplitter((line) => output.enqueue(`${renumbered(line)}\n`));
    },
    transform: (text) => lines.write(text),
    flush: () => lines.end(),
  });
  const text = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(rewrite);
  return new Response(text.pipeThrough(new TextEncoderStream()), response);
};
