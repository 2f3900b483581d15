// The workspace's runs, with those that need a person first.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Filter, Inbox } from "../inbox/select.ts";
import { useAddress, useChoice } from "./address.ts";
import { usePolled } from "./hooks.ts";
import { Row } from "./inbox-row.tsx";
import { Problem } from "./parts.tsx";

const FILTERS = ["all", "waiting", "running", "stopped", "done"] as const satisfies Filter[];
const ROWS_AT_A_TIME = 30;

const FIRST_STEPS = {
  "harness-agent doctor": "says which agents can work here, and what is missing.",
  "harness-agent demo": "shows a whole run in a folder of its own. It needs no key.",
  'harness-agent run fix "…"': "has an agent fix a bug, and proves the fix.",
  "harness-agent backlog TODO.md": "works through a list of tasks, onto a branch.",
};

function FirstSteps(): VNode {
  return (
    <section class="card first-steps">
      <h2>No runs here yet</h2>
      <dl>
        {Object.entries(FIRST_STEPS).map(([command, effect]) => (
          <div key={command}>
            <dt>
              <code>{command}</code>
            </dt>
            <dd class="dim">{effect}</dd>
          </div>
        ))}
      </dl>
      <p>
        Or <a href="#/chat">begin a conversation</a>.
      </p>
    </section>
  );
}

export function InboxPage({ onLoad }: { onLoad: (inbox: Inbox) => void }): VNode {
  const [show, setShow] = useChoice("show", FILTERS);
  const [q = "", setQ] = useAddress("q");
  const [wanted, setWanted] = useAddress("rows");
  const limit = Math.max(ROWS_AT_A_TIME, Math.trunc(Number(wanted)) || 0);
  const [changes, setChanges] = useState(0);
  const query = new URLSearchParams({ show, q, limit: String(limit) });
  const { data, error } = usePolled<Inbox>(`/inbox?${query}`, { whileHidden: true, version: changes });
  useEffect(() => data && onLoad(data), [data]);
  if (!data) return <Problem text={error} />;

  const { workspace, total, counts, rows, problems } = data;
  const groups = {
    "Waiting for you": rows.filter(({ waits }) => waits.length > 0),
    Runs: rows.filter(({ waits }) => waits.length === 0),
  };
  return (
    <>
      <header>
        <h1>Inbox</h1>
        <code class="dim">{workspace}</code>
      </header>
      {[error, ...problems].map((text) => (
        <Problem key={text} text={text} />
      ))}
      {total === 0 ? (
        <FirstSteps />
      ) : (
        <div class="filters">
          <div class="tabs" role="group" aria-label="Filter">
            {FILTERS.map((name) => (
              <button key={name} type="button" aria-pressed={name === show} onClick={() => setShow(name)}>
                {name} <span class="dim">{counts[name]}</span>
              </button>
            ))}
          </div>
          <input
            type="search"
            aria-label="Search"
            placeholder="Search"
            value={q}
            onInput={(event) => setQ(event.currentTarget.value)}
          />
        </div>
      )}
      {total > 0 && rows.length === 0 && (
        <p class="card dim">
          {show === "waiting" && q === "" ? "Nothing waits for you." : "No run matches."}
        </p>
      )}
      {Object.entries(groups).map(
        ([title, own]) =>
          own.length > 0 && (
            <section key={title} class="inbox" aria-label={title}>
              <h2 class="dim">{title}</h2>
              <ul class="card flush">
                {own.map((row) => (
                  <Row key={row.run} row={row} onChange={() => setChanges((count) => count + 1)} />
                ))}
              </ul>
            </section>
          ),
      )}
      {rows.length === limit && counts[show] > limit && (
        <button type="button" class="action more" onClick={() => setWanted(String(limit * 2))}>
          Show more ({counts[show] - limit} left)
        </button>
      )}
    </>
  );
}
