import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Inbox } from "../inbox/select.ts";
import { type Address, readAddress } from "./address.ts";
import { takeToken } from "./api.ts";
import { ChatPage } from "./chat/chat-page.tsx";
import { usePolled } from "./hooks.ts";
import { InboxPage } from "./inbox-page.tsx";
import { RunPage } from "./run-page.tsx";
import { StatsPage } from "./stats-page.tsx";

const SECTIONS = { runs: "Inbox", stats: "Stats", chat: "New conversation" };

function titleOf({ waiting, workspace }: Inbox): string {
  return `${waiting > 0 ? `(${waiting}) ` : ""}${workspace.split("/").at(-1)} · harness-kit`;
}

/** `visit` counts the addresses that have been opened. Each starts its page afresh. */
function Page({ address: { section, id }, visit }: { address: Address; visit: number }): VNode {
  const isInbox = section !== "stats" && section !== "chat" && !id;
  const [inbox, setInbox] = useState<Inbox>();
  // Every page keeps the count of what waits, in a hidden tab too. The inbox loads it with its rows.
  const { data: counted } = usePolled<Inbox>(isInbox ? undefined : "/inbox?limit=0", { whileHidden: true });
  useEffect(() => counted && setInbox(counted), [counted]);
  useEffect(() => inbox && void (document.title = titleOf(inbox)), [inbox]);

  return (
    <>
      <nav aria-label="Pages">
        <img src="/icon.svg" alt="" width="20" height="20" />
        <strong>harness-kit</strong>
        {Object.entries(SECTIONS).map(([name, label]) => (
          <a
            key={name}
            href={`#/${name}`}
            aria-current={name === section && name !== "chat" && !id ? "page" : undefined}
          >
            {label}
            {name === "runs" && inbox && inbox.waiting > 0 && (
              <span class="count warning">{inbox.waiting}</span>
            )}
          </a>
        ))}
      </nav>
      <main key={visit} tabIndex={-1}>
        {isInbox && <InboxPage onLoad={setInbox} />}
        {section === "stats" && <StatsPage />}
        {section === "chat" && <ChatPage reference={id} />}
        {section !== "stats" && section !== "chat" && id && <RunPage id={id} />}
      </main>
    </>
  );
}

let visits = 0;

function show(): void {
  takeToken();
  render(<Page address={readAddress()} visit={++visits} />, document.body);
}

addEventListener("hashchange", () => {
  show();
  // The link that had the focus is gone, and Tab should go on from the top of the new page.
  document.querySelector("main")?.focus({ preventScroll: true });
});
show();
