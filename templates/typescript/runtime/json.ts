// What makes a value JSON, and reading and writing its text without changing it.

import { DecodeError, Fault, mismatch } from "./errors.js";
import { isExactNumber, isPast53Bits, spellNumber } from "./numbers.js";
import { hasSpellings, spellingOf } from "./spellings.js";

const MAX_DEPTH = 500;
const TOO_DEEP = /* @__PURE__ */ new Fault("at most 500 levels of nesting", "more");

export type JsonObject = { readonly [key: string]: unknown };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && !!value && !Array.isArray(value) && !isExactNumber(value);
}

/** An object's own value for a key, so that `constructor` is not found on every object. */
export function own(object: JsonObject, key: string): unknown {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/**
 * Throws unless a value is JSON. Returns whether `JSON.stringify` would change a number in it.
 * Of one that `JSON.parse` has just made, only the depth is in doubt.
 */
export function requireJson(value: unknown, isParsed = false): boolean {
  const outcome = visit(value, MAX_DEPTH, isParsed);
  if (typeof outcome !== "boolean") throw outcome.toError();
  return outcome;
}

export function whyNotJson(value: unknown): Fault | undefined {
  const outcome = visit(value, MAX_DEPTH, false);
  return typeof outcome === "boolean" ? undefined : outcome;
}

/** `room` is how many more levels may follow. */
function visit(value: unknown, room: number, isParsed: boolean, holder?: object): boolean | Fault {
  if (typeof value === "boolean" || typeof value === "string" || value === null) return false;
  if (typeof value === "number") {
    if (Number.isSafeInteger(value)) return false;
    if (!isParsed && !Number.isFinite(value)) return new Fault("a finite number", String(value));
    return isPast53Bits(value) || hasSpellings(holder);
  }
  if (typeof value !== "object") return mismatch("a JSON value", value);
  const outcome = room ? visitParts(value as JsonObject, room - 1, isParsed) : TOO_DEEP;
  // An exact number fails as an object does, so ordinary values are spared this test.
  return typeof outcome !== "boolean" && isExactNumber(value) ? true : outcome;
}

function visitParts(value: JsonObject, room: number, isParsed: boolean): boolean | Fault {
  let hasOddNumber = false;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const outcome = visit(value[index], room, isParsed, value);
      if (typeof outcome !== "boolean") return outcome.under(index);
      hasOddNumber ||= outcome;
    }
    return hasOddNumber;
  }
  if (!isParsed && !isPlain(value)) return new Fault("a JSON value", "an instance of a class");
  // Engines make this loop much faster than one over `Object.keys`.
  for (const key in value) {
    const item = Object.prototype.hasOwnProperty.call(value, key) ? value[key] : undefined;
    if (typeof item === "string" || item === undefined) continue;
    const outcome = visit(item, room, isParsed, value);
    if (typeof outcome !== "boolean") return outcome.under(key);
    hasOddNumber ||= outcome;
  }
  return hasOddNumber;
}

function isPlain(value: JsonObject): boolean {
  const isData = Object.prototype.toString.call(value) === "[object Object]";
  return isData && typeof value["toJSON"] !== "function";
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which could hold a secret.
    throw new DecodeError("JSON", "malformed text", []);
  }
}

/** As `JSON.stringify`, for a value that has a number which that would change. */
export function writeExactly(value: unknown): string {
  if (typeof value === "number") return spellNumber(value);
  if (isExactNumber(value)) return value.text;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const write = (key: string, item: unknown) => spellingOf(value, key, item) ?? writeExactly(item);
  if (Array.isArray(value)) return `[${value.map((item, index) => write(`${index}`, item)).join()}]`;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${entries.map(([key, item]) => `${JSON.stringify(key)}:${write(key, item)}`).join()}}`;
}
