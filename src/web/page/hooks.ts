import { useEffect, useState } from "preact/hooks";
import type { RunView } from "../run-view.ts";
import type { LogLine, RunUpdate } from "../watch-run.ts";
import { Disconnected, lost, request, requestLines } from "./api.ts";

export interface Loaded<Data> {
  data?: Data | undefined;
  error?: string;
}

const RECONNECT_MS = 1000;

/** Does `load`, and again for as long as the server is out of reach. It returns what stops that. */
function keepTrying(
  load: (signal: AbortSignal) => Promise<unknown>,
  onError: (message: string) => void,
): () => void {
  const leaving = new AbortController();
  const { signal } = leaving;
  function attempt(): void {
    if (signal.aborted) return;
    load(signal).catch((error: Error) => {
      if (signal.aborted) return;
      onError(error.message);
      if (error instanceof Disconnected) setTimeout(attempt, RECONNECT_MS);
    });
  }
  attempt();
  return () => leaving.abort();
}

/** Loads `path`, if there is one, and again when `version` changes. What is shown stays until its replacement has come. */
export function useData<Data>(path: string | undefined, version?: unknown): Loaded<Data> {
  const [state, setState] = useState<Loaded<Data> & { path: string }>();
  useEffect(() => {
    if (path === undefined) return undefined;
    return keepTrying(
      (signal) => request<Data>(path).then((data) => signal.aborted || setState({ path, data })),
      (error) => setState((shown) => ({ path, error, data: shown?.path === path ? shown.data : undefined })),
    );
  }, [path, version]);
  return state && state.path === path ? state : {};
}

/** The time, renewed every `ms` while the page can be seen. Without `ms` it stands still. */
export function useNow(ms: number | undefined): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (ms === undefined) return undefined;
    const timer = setInterval(() => !document.hidden && setNow(Date.now()), ms);
    return () => clearInterval(timer);
  }, [ms]);
  return now;
}

/** A run's working time, which goes on between its events unless it waits for a person. */
export function useWorkingTime({ phases, request, elapsedMs, updated }: RunView): number {
  const working = !request && phases.some(({ status }) => status === "running");
  const now = useNow(working ? 250 : undefined);
  return elapsedMs + (working ? Math.max(0, now - Date.parse(updated)) : 0);
}

/** A browser allows six connections to one server, so a hidden tab must not hold one. */
function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = (): void => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return visible;
}

/** A run as it goes on. After a dropped connection it catches up, and has an `error` until then. */
export function useRun(id: string | undefined): Loaded<{ view: RunView; log: LogLine[] }> {
  const [state, setState] = useState<Loaded<{ view: RunView; log: LogLine[] }>>({});
  const visible = useVisible();
  useEffect(() => {
    if (id === undefined || !visible) return undefined;
    function follow(signal: AbortSignal): Promise<never> {
      // Each connection sends the log from its start.
      let log: LogLine[] = [];
      const onUpdate = ({ view, lines }: RunUpdate): void => {
        log = log.concat(lines);
        setState({ data: { view, log } });
      };
      return requestLines(`/runs/${id}/updates`, onUpdate, { signal }).then(lost);
    }
    return keepTrying(follow, (error) => setState(({ data }) => ({ data, error })));
  }, [id, visible]);
  return state;
}
