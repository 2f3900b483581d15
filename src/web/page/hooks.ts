import { useEffect, useState } from "preact/hooks";
import type { RunView } from "../run-view.ts";
import type { TurnView } from "../turn-view.ts";
import type { LogLine, RunUpdate } from "../watch-run.ts";
import { Disconnected, lost, request, requestLines } from "./api.ts";

export interface Loaded<Data> {
  data?: Data | undefined;
  error?: string | undefined;
}

const RECONNECT_MS = 1000;
const POLL_MS = 2000;
const LONGEST_POLL_MS = 30_000;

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

/**
 * Loads `path` again and again, and at once when `version` changes. What is shown stays until its replacement has
 * come, even if that is of another path.
 */
export function usePolled<Data>(
  path: string | undefined,
  { whileHidden = false, version }: { whileHidden?: boolean; version?: unknown } = {},
): Loaded<Data> {
  const [state, setState] = useState<Loaded<Data>>({});
  const visible = useVisible();
  useEffect(() => {
    if (path === undefined || !(visible || whileHidden)) return undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isCurrent = true;
    async function poll(wanted: string): Promise<void> {
      const began = performance.now();
      const loaded = await request<Data>(wanted).then(
        (data) => ({ data, error: undefined }),
        ({ message }: Error) => ({ error: message }),
      );
      if (!isCurrent) return;
      setState((shown) => ({ ...shown, ...loaded }));
      // A slow answer is asked for less often, so that the server has time for its work.
      const pause = Math.min(Math.max(POLL_MS, 5 * (performance.now() - began)), LONGEST_POLL_MS);
      timer = setTimeout(() => void poll(wanted), pause);
    }
    void poll(path);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [path, version, visible]);
  return state;
}

/** The time, renewed every `ms` while the page can be seen. Without `ms` it stands still. */
function useNow(ms: number | undefined): number {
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

export interface FollowedRun {
  view: RunView;
  log: LogLine[];
  turns: TurnView[];
}

/** A run as it goes on. After a dropped connection it catches up, and has an `error` until then. */
export function useRun(id: string | undefined): Loaded<FollowedRun> {
  const [state, setState] = useState<Loaded<FollowedRun>>({});
  const visible = useVisible();
  useEffect(() => {
    if (id === undefined || !visible) return undefined;
    function follow(signal: AbortSignal): Promise<never> {
      // Each connection sends the log from its start.
      let log: LogLine[] = [];
      const onUpdate = ({ view, lines, turns }: RunUpdate): void => {
        log = log.concat(lines);
        setState({ data: { view, log, turns } });
      };
      return requestLines(`/runs/${id}/updates`, onUpdate, { signal }).then(lost);
    }
    return keepTrying(follow, (error) => setState(({ data }) => ({ data, error })));
  }, [id, visible]);
  return state;
}
