/** The environment in which Beckon dies, and so fails the test, if its heap passes about three times its idle size. */
export const CAPPED = { NODE_OPTIONS: '--max-old-space-size=192' };

export const nested = (depth) => `${'{"a":['.repeat(depth / 2)}${']}'.repeat(depth / 2)}`;
