/** `over`, where it has a value, and else `under`. */
export function overlaid<T extends object>(under: T, over: Partial<T> = {}): T {
  return { ...under, ...Object.fromEntries(Object.entries(over).filter(([, value]) => value !== undefined)) };
}
