// Texts that are not the page's own: what a program printed, and what a worker wrote.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Output } from "../../runtime/records/output.ts";
import { useData } from "./hooks.ts";
import { Markdown } from "./markdown.tsx";
import { Problem } from "./parts.tsx";
import { withoutCodes } from "./plain-text.ts";

/** It can be focused, so that the keyboard can scroll it. */
export function Printed({ text }: { text: string }): VNode | null {
  return text ? (
    <pre class="printed" tabIndex={0}>
      {withoutCodes(text)}
    </pre>
  ) : null;
}

/** A sentence that nobody has checked. */
export function WorkerSays({ text }: { text: string | undefined }): VNode | null {
  return text ? (
    <span class="says text dim">
      The worker says: <q>{withoutCodes(text)}</q>
    </span>
  ) : null;
}

/** The same, for a whole answer. */
export function WorkersWords({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="workers-words">
      <p class="dim">{title}</p>
      {children}
    </div>
  );
}

/** A phase's typed `data`. */
export function Data({ value }: { value: unknown }): VNode {
  if (typeof value === "string") {
    return value.includes("\n") ? <Markdown text={value} /> : <span>{withoutCodes(value)}</span>;
  }
  if (typeof value !== "object" || value === null || Object.keys(value).length === 0) {
    return <code>{JSON.stringify(value)}</code>;
  }
  if (Array.isArray(value)) {
    return (
      <ol class="data">
        {value.map((item, index) => (
          <li key={index}>
            <Data value={item} />
          </li>
        ))}
      </ol>
    );
  }
  return (
    <dl class="data">
      {Object.entries(value).map(([name, inner]) => (
        <div key={name}>
          <dt>{withoutCodes(name)}</dt>
          <dd>{name === "exactText" ? <Printed text={String(inner)} /> : <Data value={inner} />}</dd>
        </div>
      ))}
    </dl>
  );
}

/** An answer or an output of the journal, which is loaded when it is opened. `seq` is that of its event. */
export function Folded({ run, seq, label }: { run: string; seq: number; label: string }): VNode {
  const [isOpen, setIsOpen] = useState(false);
  const { data, error } = useData<Output>(isOpen ? `/runs/${run}/outputs/${seq}` : undefined);
  return (
    <details class="folded" onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>{label}</summary>
      <Problem text={error} />
      {data && <Printed text={data.text} />}
    </details>
  );
}
