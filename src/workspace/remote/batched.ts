/**
 * Runs `action` once at a time, on all the items that gathered while it last ran. When a batch fails, its
 * items are tried singly, so that only the one at fault fails.
 */
export function batched<Item>(
  most: number,
  action: (items: Item[]) => Promise<unknown>,
): (item: Item) => Promise<void> {
  let open: { items: Item[]; done: Promise<unknown> } | undefined;
  let last: Promise<unknown> = Promise.resolve();

  function begin(): NonNullable<typeof open> {
    const items: Item[] = [];
    const done = last.then(() => {
      if (open?.items === items) open = undefined;
      return action(items);
    });
    last = done.catch(() => {});
    return { items, done };
  }

  return async (item) => {
    if (!open || open.items.length >= most) open = begin();
    const { items, done } = open;
    items.push(item);
    try {
      await done;
    } catch (error) {
      if (items.length === 1) throw error;
      const alone = last.then(() => action([item]));
      last = alone.catch(() => {});
      await alone;
    }
  };
}
