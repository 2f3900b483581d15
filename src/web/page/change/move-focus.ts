const STEPS: Partial<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1, PageUp: -20, PageDown: 20 };

/** Lets the arrow keys move among the elements that match `selector`, inside the one that hears the event. */
export function moveFocus(event: KeyboardEvent, selector: string): void {
  const step = STEPS[event.key];
  if (step === undefined) return;
  const all = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(selector)];
  const index = all.indexOf(event.target as HTMLElement);
  if (index === -1) return;
  event.preventDefault();
  all[Math.min(Math.max(index + step, 0), all.length - 1)]?.focus();
}
