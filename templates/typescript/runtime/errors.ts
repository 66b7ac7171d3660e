// Why a value was refused, and where.

import { isExactNumber, WHOLE_FLOAT } from "./numbers.js";

const SHOWN_CHOICES = 8;
const SHOWN_CHARACTERS = 60;

/** An object's key or an array's index. */
export type Step = string | number;

/** A `bigint` stands for an integer past 53 bits in the source. No JSON value equals it. */
export type Scalar = string | number | boolean | bigint;

/** A value does not have the type that was asked for. */
export class DecodeError extends Error {
  override readonly name: string = "DecodeError";
  /** Where, such as `$.items[0].name`. */
  readonly path: string;
  readonly expected: string;
  readonly got: string;

  constructor(expected: string, got: string, steps: readonly Step[]) {
    const path = "$" + steps.map(spellStep).join("");
    super(`${path}: expected ${expected}, got ${got}`);
    this.path = path;
    this.expected = expected;
    this.got = got;
  }
}

function spellStep(step: Step): string {
  const isWord = typeof step === "string" && /^[A-Za-z_]\w*$/.test(step);
  return isWord ? `.${step}` : `[${JSON.stringify(step)}]`;
}

/** A refusal that is returned, not thrown: unions try many members, and stack traces are slow. */
export class Fault {
  readonly expected: string;
  readonly got: string;
  readonly steps: readonly Step[];

  constructor(expected: string, got: string, steps: readonly Step[] = []) {
    this.expected = expected;
    this.got = got;
    this.steps = steps;
  }

  under(step: Step): Fault {
    return new Fault(this.expected, this.got, [step, ...this.steps]);
  }

  toError(): DecodeError {
    return new DecodeError(this.expected, this.got, this.steps);
  }
}

export const MISSING_KEY: Fault =
  /* @__PURE__ */ new Fault("a required key", "an object without it");
export const NOT_WRITTEN_AS_INTEGER: Fault =
  /* @__PURE__ */ new Fault("an integer", "a fraction or an exponent");

export function kindOf(value: unknown): string {
  if (typeof value !== "object") return typeof value;
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return isExactNumber(value) ? "number" : "object";
}

export function withArticle(kind: string): string {
  if (kind === "null" || kind === "undefined") return kind;
  return (/^[aeiou]/.test(kind) ? "an " : "a ") + kind;
}

/** Names the value's type alone: the value could be a secret. */
export function mismatch(expected: string, value: unknown): Fault {
  return new Fault(expected, withArticle(kindOf(value)));
}

export function spell(value: Scalar): string {
  return typeof value === "string" ? JSON.stringify(value) : String(value);
}

export function notAmong(choices: readonly Scalar[], value: unknown): Fault {
  const shown = choices.slice(0, SHOWN_CHOICES).map(spell);
  if (choices.length > SHOWN_CHOICES) shown.push(`${choices.length - SHOWN_CHOICES} more`);
  const expected = shown.join(" or ") || "no value";
  const got = typeof value === "string" ? value.slice(0, SHOWN_CHARACTERS) : value;
  if (got === WHOLE_FLOAT) return new Fault(expected, NOT_WRITTEN_AS_INTEGER.got);
  if (isExactNumber(got)) return new Fault(expected, got.text.slice(0, SHOWN_CHARACTERS));
  if (typeof got === "object") return mismatch(expected, got);
  return new Fault(expected, spell(got as Scalar));
}
