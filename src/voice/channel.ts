export interface Channel<Item> extends AsyncIterable<Item> {
  push(item: Item): void;
  /** The reader still gets what was pushed before. */
  close(): void;
}

/** A queue that one side pushes into and one reader iterates over. */
export function createChannel<Item>(): Channel<Item> {
  let items: Item[] = [];
  let closed = false;
  let wake = (): void => {};
  return {
    push(item) {
      if (!closed) items.push(item);
      wake();
    },
    close() {
      closed = true;
      wake();
    },
    async *[Symbol.asyncIterator]() {
      while (items.length || !closed) {
        if (!items.length) {
          const { promise, resolve } = Promise.withResolvers<void>();
          wake = resolve;
          await promise;
        }
        const batch = items;
        items = [];
        yield* batch;
      }
    },
  };
}
