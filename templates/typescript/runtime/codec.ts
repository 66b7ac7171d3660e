// What every type can do. A model is its own JSON, so decoding checks a value and copies nothing.

import type { Fault } from "./errors.js";
import { parseJson, requireJson, whyNotJson, writeExactly } from "./json.js";
import { isExactNumber, mayHaveOddFloat, reread } from "./numbers.js";
import { withOriginals } from "./originals.js";
import { masking } from "./secrets.js";
import { holdAsDoubles } from "./spellings.js";
import { type Standard, standard } from "./standard.js";

/** The member that a union chose, which is `undefined` for the unknown variant. */
export interface Match {
  readonly member: Codec<unknown> | undefined;
  readonly score: number;
}

/** The state of one check. */
export interface Memo {
  /** What each best fit made of each value. Without it, nested unions take exponential time. */
  fits?: Map<object, Map<unknown, Match | Fault>>;
  /** Only in `parse`: the exact numbers that are to become doubles. */
  readonly doubles?: Set<unknown>;
  /** Whether the value can hold keys that no type declares, which only their names can mask. */
  hasOtherKeys?: boolean;
}

/** Refuses a JSON value, or counts the declared keys and known enum values in it. */
export type Check = (value: unknown, memo: Memo) => number | Fault;

export const CHECK: unique symbol = /* @__PURE__ */ Symbol("check");

/** Reads and writes one type. Whatever it refuses throws a `DecodeError`. */
export interface Codec<T> {
  readonly name: string;
  /** Reads JSON text. Unlike `JSON.parse`, it never rounds a number. */
  readonly parse: (text: string) => T;
  /** Checks a value that is parsed already, and returns that same value. */
  readonly decode: (value: unknown) => T;
  /** Whether `decode` would accept a value. */
  readonly is: (value: unknown) => value is T;
  /** Checks a value and writes it as JSON text. */
  stringify(value: T): string;
  /** Makes this a Standard Schema, which routers, form libraries and the like accept. */
  readonly "~standard": Standard<T>;
  readonly [CHECK]: Check;
}

const maskByName = /* @__PURE__ */ masking([]);

export function codec<T>(name: string, check: Check): Codec<T> {
  function checked(value: unknown, memo: Memo = {}): T {
    const outcome = check(value, memo);
    if (typeof outcome !== "number") throw outcome.toError();
    return value as T;
  }

  function checkedWithCare(text: string, rounded: unknown): T {
    const [json, marked] = reread(text, rounded);
    // A number on its own has nowhere to note its digits.
    if (isExactNumber(json)) return checked(json);
    const doubles = new Set();
    const memo = { doubles };
    checked(marked === json ? json : withOriginals(marked, json), memo);
    // The marked copy was checked in its place, so its secrets and doubles are not known yet.
    if (marked !== json) check(json, memo);
    if (doubles.size) holdAsDoubles(json, doubles);
    return json as T;
  }

  function judge(value: unknown): number | Fault {
    return whyNotJson(value) ?? check(value, {});
  }

  return {
    name,
    parse(text) {
      const json = parseJson(text);
      const needsCare = requireJson(json, true) || mayHaveOddFloat(text);
      const memo = { hasOtherKeys: needsCare };
      const value = needsCare ? checkedWithCare(text, json) : checked(json, memo);
      if (memo.hasOtherKeys && typeof value === "object" && value !== null) maskByName(value);
      return value;
    },
    decode(value) {
      requireJson(value);
      return checked(value);
    },
    is: (value): value is T => typeof judge(value) === "number",
    stringify(value) {
      const hasOddNumber = requireJson(value);
      checked(value);
      return hasOddNumber ? writeExactly(value) : JSON.stringify(value);
    },
    "~standard": standard(judge),
    [CHECK]: check,
  };
}

/** Builds a value on first use, so that types can mention each other in any order. */
export function once<T extends object>(build: () => T): () => T {
  let built: T | undefined;
  return () => (built ??= build());
}
