// Version 1 of Standard Schema (https://standardschema.dev), which libraries match by its shape.

import type { Fault, Step } from "./errors.js";

interface Issue {
  readonly message: string;
  readonly path: readonly Step[];
}

type Result<T> =
  | { readonly value: T; readonly issues?: undefined }
  | { readonly issues: readonly Issue[] };

export interface Standard<T> {
  readonly version: 1;
  readonly vendor: string;
  /** Checks a value as `decode` does, and reports the first fault. It is never asynchronous. */
  readonly validate: (value: unknown) => Result<T>;
  /** For inference alone. */
  readonly types?: { readonly input: T; readonly output: T } | undefined;
}

export function standard<T>(judge: (value: unknown) => number | Fault): Standard<T> {
  function validate(value: unknown): Result<T> {
    const outcome = judge(value);
    if (typeof outcome === "number") return { value: value as T };
    const message = `expected ${outcome.expected}, got ${outcome.got}`;
    return { issues: [{ message, path: [...outcome.steps] }] };
  }

  return { version: 1, vendor: "ahpgen", validate };
}
