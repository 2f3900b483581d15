import { render, type VNode } from "preact";
import { readAddress } from "./address.ts";
import { takeToken } from "./api.ts";
import { ChatPage } from "./chat-page.tsx";
import { RunPage } from "./run-page.tsx";
import { RunsPage } from "./runs-page.tsx";
import { StatsPage } from "./stats-page.tsx";

const SECTIONS = { runs: "Runs", stats: "Stats", chat: "New conversation" };

function Content({ section, id }: { section: string; id: string | undefined }): VNode {
  if (section === "stats") return <StatsPage />;
  if (section === "chat") return <ChatPage existing={id} />;
  return id ? <RunPage id={id} /> : <RunsPage />;
}

let visits = 0;

function show(): void {
  takeToken();
  const { section, id } = readAddress();
  render(
    <>
      <nav>
        <img src="/icon.svg" alt="" width="20" height="20" />
        <strong>harness-kit</strong>
        {Object.entries(SECTIONS).map(([name, label]) => (
          <a key={name} href={`#/${name}`} aria-current={name === section && !id ? "page" : undefined}>
            {label}
          </a>
        ))}
      </nav>
      <main key={++visits}>
        <Content section={section} id={id} />
      </main>
    </>,
    document.body,
  );
}

addEventListener("hashchange", show);
show();
