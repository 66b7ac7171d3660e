// What makes a value JSON, and the numbers that `JSON.parse` and `JSON.stringify` would change.

import { DecodeError, Fault, mismatch, type Step } from "./errors.js";
import { withOriginals } from "./originals.js";

const MAX_DEPTH = 500;
const INTEGER = /^-?\d+$/;
const END_OF_FLOAT = /\d(?:\.|[eE][+-]?)\d+\s*(?=[,\]}]|$)/g;

export type JsonObject = { readonly [key: string]: unknown };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An object's own value for a key, so that `constructor` is not found on every object. */
export function own(object: JsonObject, key: string): unknown {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

export function isPast53Bits(value: number): boolean {
  return Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

/** Throws unless a value is JSON. Returns whether it has a number past 53 bits. */
export function requireJson(root: unknown): boolean {
  let hasLargeNumber = false;

  function visit(value: unknown, depth: number): Fault | undefined {
    if (typeof value === "string" || typeof value === "boolean" || value === null) return undefined;
    if (typeof value === "number") {
      hasLargeNumber ||= isPast53Bits(value);
      return Number.isFinite(value) ? undefined : new Fault("a finite number", String(value));
    }
    if (depth === MAX_DEPTH) return new Fault(`at most ${MAX_DEPTH} levels of nesting`, "more");
    if (Array.isArray(value)) {
      for (let index = 0; index < value.length; index++) {
        const fault = visit(value[index], depth + 1);
        if (fault) return fault.under(index);
      }
      return undefined;
    }
    if (!isObject(value)) return mismatch("a JSON value", value);
    const isData = Object.prototype.toString.call(value) === "[object Object]";
    if (!isData || typeof value["toJSON"] === "function") {
      return new Fault("a JSON value", "an instance of a class");
    }
    // Engines make this loop much faster than one over `Object.keys`.
    for (const key in value) {
      const item = Object.prototype.hasOwnProperty.call(value, key) ? value[key] : undefined;
      const fault = item === undefined ? undefined : visit(item, depth + 1);
      if (fault) return fault.under(key);
    }
    return undefined;
  }

  const fault = visit(root, 0);
  if (fault) throw fault.toError();
  return hasLargeNumber;
}

/** Returns the value, and one to check in its place, with `WHOLE_FLOAT` for each `1.0`. */
export function parseJson(text: string): [value: unknown, marked: unknown] {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which could hold a secret.
    throw new DecodeError("JSON", "malformed text", []);
  }
  if (!requireJson(value) && !mayHaveWholeFloat(text)) return [value, value];
  const marked = rewriteNumbers(text, (digits, path) => {
    if (isLargeInteger(digits)) throw new DecodeError("a safe integer", "one past 53 bits", path());
    return !INTEGER.test(digits) && Number.isSafeInteger(Number(digits)) ? "1e999" : digits;
  });
  return [value, marked === text ? value : withOriginals(JSON.parse(marked), value)];
}

/** It may be misled by what a string holds, which only costs time. */
function mayHaveWholeFloat(text: string): boolean {
  END_OF_FLOAT.lastIndex = 0;
  for (let match = END_OF_FLOAT.exec(text); match; match = END_OF_FLOAT.exec(text)) {
    let start = match.index;
    while (start > 0 && "0123456789.".includes(text.charAt(start - 1))) start--;
    if (Number.isInteger(Number(text.slice(start, END_OF_FLOAT.lastIndex)))) return true;
  }
  return false;
}

/** `JSON.stringify` writes the double `1e20` in full, which a peer reads as an exact integer. */
export function restoreExponents(text: string): string {
  return rewriteNumbers(text, (digits) =>
    isLargeInteger(digits) ? Number(digits).toExponential() : digits,
  );
}

function isLargeInteger(digits: string): boolean {
  return isPast53Bits(Number(digits)) && INTEGER.test(digits);
}

/** Replaces each number in valid JSON text. */
function rewriteNumbers(text: string, rewrite: (digits: string, path: () => Step[]) => string) {
  const tokens = /["[\]{},]|-?\d[\d.eE+-]*/g;
  // For each open array its index, and for each open object its key, still in quotes.
  const steps: Step[] = [];
  const path = () => steps.map((at): Step => (typeof at === "number" ? at : JSON.parse(at)));
  let result = "";
  let copied = 0;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const token = match[0];
    const last = steps.length - 1;
    const step = steps[last];
    if (token === '"') {
      let end = tokens.lastIndex;
      while (text[end] !== '"') end += text[end] === "\\" ? 2 : 1;
      tokens.lastIndex = end + 1;
      if (step === "") steps[last] = text.slice(match.index, end + 1);
    } else if (token === "[" || token === "{") {
      steps.push(token === "[" ? 0 : "");
    } else if (token === "]" || token === "}") {
      steps.pop();
    } else if (token === ",") {
      steps[last] = typeof step === "number" ? step + 1 : "";
    } else {
      result += text.slice(copied, match.index) + rewrite(token, path);
      copied = tokens.lastIndex;
    }
  }
  return result + text.slice(copied);
}
