// What makes a value JSON, and reading and writing its text without changing it.

import { DecodeError, Fault, mismatch } from "./errors.js";
import { isExactNumber, isPast53Bits, mayHaveOddFloat, reread, spellNumber } from "./numbers.js";
import { withOriginals } from "./originals.js";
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
export function requireJson(root: unknown, isParsed = false): boolean {
  let hasOddNumber = false;

  function visit(value: unknown, depth: number, holder?: object): Fault | undefined {
    if (typeof value === "string" || typeof value === "boolean" || value === null) return undefined;
    if (typeof value === "number") {
      if (!Number.isSafeInteger(value)) hasOddNumber ||= isPast53Bits(value) || hasSpellings(holder);
      if (isParsed || Number.isFinite(value)) return undefined;
      return new Fault("a finite number", String(value));
    }
    if (typeof value !== "object") return mismatch("a JSON value", value);
    const fault = depth === MAX_DEPTH ? TOO_DEEP : visitParts(value as JsonObject, depth + 1);
    // An exact number fails as an object does, so ordinary values are spared this test.
    if (!fault || !isExactNumber(value)) return fault;
    hasOddNumber = true;
    return undefined;
  }

  function visitParts(value: JsonObject, depth: number): Fault | undefined {
    if (Array.isArray(value)) {
      for (let index = 0; index < value.length; index++) {
        const fault = visit(value[index], depth, value);
        if (fault) return fault.under(index);
      }
      return undefined;
    }
    if (!isParsed && !isPlain(value)) return new Fault("a JSON value", "an instance of a class");
    // Engines make this loop much faster than one over `Object.keys`.
    for (const key in value) {
      const item = Object.prototype.hasOwnProperty.call(value, key) ? value[key] : undefined;
      const fault = item === undefined ? undefined : visit(item, depth, value);
      if (fault) return fault.under(key);
    }
    return undefined;
  }

  const fault = visit(root, 0);
  if (fault) throw fault.toError();
  return hasOddNumber;
}

function isPlain(value: JsonObject): boolean {
  const isData = Object.prototype.toString.call(value) === "[object Object]";
  return isData && typeof value["toJSON"] !== "function";
}

/** Returns the value and, if its numbers need care, one with `WHOLE_FLOAT` for each `1.0`. */
export function parseJson(text: string): [value: unknown, marked?: unknown] {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which could hold a secret.
    throw new DecodeError("JSON", "malformed text", []);
  }
  if (!requireJson(parsed, true) && !mayHaveOddFloat(text)) return [parsed];
  const [value, marked] = reread(text, parsed);
  return [value, marked === value ? value : withOriginals(marked, value)];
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
