import { useEffect, useState } from "preact/hooks";

/** Holds what the browser has no room to store, until the page is reloaded. */
const unstored = new Map<string, string>();

export const readDraft = (key: string): string =>
  unstored.get(key) ?? sessionStorage.getItem(`draft:${key}`) ?? "";

export function writeDraft(key: string, text: string): void {
  unstored.delete(key);
  try {
    if (text === "") sessionStorage.removeItem(`draft:${key}`);
    else sessionStorage.setItem(`draft:${key}`, text);
  } catch {
    unstored.set(key, text);
  }
  dispatchEvent(new Event(`draft:${key}`));
}

/** Like `useState`, for typed text. The tab keeps it through Back and a reload, until it is set to "". */
export function useDraft(key: string): [string, (text: string) => void] {
  const [, redraw] = useState<object>();
  // Two boxes on one page can hold the same draft.
  useEffect(() => {
    const update = (): void => redraw({});
    addEventListener(`draft:${key}`, update);
    return () => removeEventListener(`draft:${key}`, update);
  }, [key]);
  function setText(text: string): void {
    writeDraft(key, text);
    redraw({});
  }
  return [readDraft(key), setText];
}
