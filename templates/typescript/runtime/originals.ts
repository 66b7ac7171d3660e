/** The real object behind each one that is checked with `WHOLE_FLOAT` in place of a `1.0`. */
const ORIGINALS = /* @__PURE__ */ new WeakMap<object, object>();

export function original<T extends object>(marked: T): T {
  return (ORIGINALS.get(marked) ?? marked) as T;
}

/** Takes two values of one shape, and returns the first. */
export function withOriginals(marked: unknown, value: unknown): unknown {
  const pending: [unknown, unknown][] = [[marked, value]];
  for (let pair = pending.pop(); pair; pair = pending.pop()) {
    const [copy, real] = pair as [unknown, Record<string, unknown>];
    if (typeof copy !== "object" || copy === null) continue;
    ORIGINALS.set(copy, real);
    for (const [key, item] of Object.entries(copy)) pending.push([item, real[key]]);
  }
  return marked;
}
