// Some peers write a double with 17 digits, so that 0.1 is 0.10000000000000001. A `number` field
// holds such a one as the double, and its object or array notes the digits for `stringify`.

import { ExactNumber } from "./numbers.js";

/** A symbol, since a spread copies those and JSON has none. */
const SPELLINGS = /* @__PURE__ */ Symbol("spellings");

type Holder = Record<string, unknown> & { [SPELLINGS]?: Map<string, string> };

/** Puts the double in the place of each of these numbers, at any depth. */
export function holdAsDoubles(value: unknown, numbers: ReadonlySet<unknown>): void {
  if (typeof value !== "object" || value === null) return;
  const holder = value as Holder;
  for (const [key, item] of Object.entries(holder)) {
    if (item instanceof ExactNumber && numbers.has(item)) {
      holder[key] = Number(item.text);
      (holder[SPELLINGS] ??= new Map()).set(key, item.text);
    } else {
      holdAsDoubles(item, numbers);
    }
  }
}

export function hasSpellings(holder: object | undefined): boolean {
  return holder !== undefined && SPELLINGS in holder;
}

/** The digits that an item came with, unless it has been changed since. */
export function spellingOf(holder: object, key: string, item: unknown): string | undefined {
  const digits = (holder as Holder)[SPELLINGS]?.get(key);
  return digits !== undefined && Number(digits) === item ? digits : undefined;
}
