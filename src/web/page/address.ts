// The part of the address after "#" says what is shown: #/SECTION/ID?NAME=VALUE.
import { useEffect, useState } from "preact/hooks";

export interface Address {
  section: string;
  id: string | undefined;
  query: URLSearchParams;
}

/** The browser has no event for an address that a script replaced. */
const REPLACED = "addressreplaced";

export function readAddress(): Address {
  const [, section = "runs", id, query] =
    /^#\/(\w+)?(?:\/(\w[\w.-]*))?(?:\?(.*))?$/.exec(location.hash) ?? [];
  return { section, id, query: new URLSearchParams(query) };
}

/** For a link. Empty values are left out. */
export function addressOf(
  section: string,
  id?: string,
  values: Record<string, string | undefined> = {},
): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) if (value) query.set(name, value);
  return `#/${section}${id ? `/${id}` : ""}${query.size > 0 ? `?${query}` : ""}`;
}

/** Changes the address, but neither starts the page afresh nor gives Back another step. */
export function replaceAddress(address: string): void {
  history.replaceState(null, "", address);
  dispatchEvent(new Event(REPLACED));
}

/** Like `useState`, for a value that a reload, Back or a copied link must bring back. */
export function useAddress(name: string): [string | undefined, (value: string | undefined) => void] {
  const read = (): string | undefined => readAddress().query.get(name) ?? undefined;
  const [value, setValue] = useState(read);
  useEffect(() => {
    const update = (): void => setValue(read());
    update();
    addEventListener(REPLACED, update);
    return () => removeEventListener(REPLACED, update);
  }, [name]);

  function write(next: string | undefined): void {
    const { section, id, query } = readAddress();
    setValue(next || undefined);
    replaceAddress(addressOf(section, id, { ...Object.fromEntries(query), [name]: next }));
  }
  return [value, write];
}

/** The same, for one of a few choices. The first is the default, and stands in for any that is unknown. */
export function useChoice<Choice extends string>(
  name: string,
  choices: readonly [Choice, ...Choice[]],
): [Choice, (choice: Choice) => void] {
  const [value, setValue] = useAddress(name);
  const chosen = choices.find((choice) => choice === value) ?? choices[0];
  return [chosen, (choice) => setValue(choice === choices[0] ? undefined : choice)];
}
