// What a person has typed and not yet sent. The browser keeps it, and every tab shows the same.
import { useEffect, useState } from "preact/hooks";

const CHANGED = "draftchanged";

/** Holds what the browser has no room to store, until the page is reloaded. */
const unstored = new Map<string, string>();

export const readDraft = (key: string): string =>
  unstored.get(key) ?? localStorage.getItem(`draft:${key}`) ?? "";

export function writeDraft(key: string, text: string): void {
  unstored.delete(key);
  try {
    if (text === "") localStorage.removeItem(`draft:${key}`);
    else localStorage.setItem(`draft:${key}`, text);
  } catch {
    unstored.set(key, text);
  }
  dispatchEvent(new Event(CHANGED));
}

/** A component is drawn again only when what it reads has changed, and so not at every key that is typed. */
export function useFromDrafts<Value>(read: () => Value): Value {
  const [, redraw] = useState<object>();
  const value = read();
  useEffect(() => {
    const update = (): void => {
      if (JSON.stringify(read()) !== JSON.stringify(value)) redraw({});
    };
    update();
    const events = [CHANGED, "storage"];
    for (const type of events) addEventListener(type, update);
    return () => events.forEach((type) => removeEventListener(type, update));
  });
  return value;
}

/** Like `useState`. The text is kept until it is set to "". */
export function useDraft(key: string): [string, (text: string) => void] {
  return [useFromDrafts(() => readDraft(key)), (text) => writeDraft(key, text)];
}
