// An attempt's claims, and beside them the file that the chosen one cites, as it was then.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CitedSource } from "../../runtime/records/cited-source.ts";
import type { ClaimView } from "../run-view.ts";
import { useData } from "./hooks.ts";
import { Mark, Problem } from "./parts.tsx";

function Source({ path, claim }: { path: string; claim: ClaimView }): VNode {
  const { data, error } = useData<CitedSource>(path);
  const tones = { cited: claim.status === "PASS" ? "good" : "bad", found: "warning" };
  if (!data) return <Problem text={error} />;
  if ("problem" in data) return <p class="dim">{claim.error ?? data.problem}</p>;
  return (
    <figure class="code" aria-label="Source">
      <figcaption>
        <code>{data.file}</code> <span class="dim">as it was when this was checked</span>
      </figcaption>
      <div class="lines">
        {data.lines.map(({ number, text, mark }, index) => {
          const afterGap = number > (data.lines[index - 1]?.number ?? number) + 1;
          return (
            <div key={number} class={`${mark ? tones[mark] : ""} ${afterGap ? "gap" : ""}`}>
              <i>{number}</i>
              {mark ? <mark>{text}</mark> : text}
            </div>
          );
        })}
      </div>
    </figure>
  );
}

export function Claims({ run, seq, claims }: { run: string; seq: number; claims: ClaimView[] }): VNode {
  const [chosen, setChosen] = useState(
    Math.max(
      0,
      claims.findIndex(({ status }) => status === "FAIL"),
    ),
  );
  const claim = claims[chosen];
  return (
    <div class="claims">
      <div class="list">
        {claims.map(({ status, place, point, code }, index) => (
          <button key={index} type="button" aria-pressed={index === chosen} onClick={() => setChosen(index)}>
            <Mark ok={status === "PASS"} />
            <span>
              <code>{place}</code> {code && <span class="status bad">{code}</span>}
              <span class="point dim">{point}</span>
            </span>
          </button>
        ))}
      </div>
      <div class="evidence">
        {claim && <Source path={`/runs/${run}/attempts/${seq}/claims/${chosen}/source`} claim={claim} />}
        {claim?.status === "FAIL" && claim.quote && (
          <figure class="code">
            <figcaption class="dim">What the worker quoted</figcaption>
            <pre>{claim.quote}</pre>
          </figure>
        )}
      </div>
    </div>
  );
}
