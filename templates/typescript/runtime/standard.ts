// Version 1 of Standard Schema (https://standardschema.dev), which libraries match by its shape.

import { DecodeError, type Step } from "./errors.js";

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

const STEP = /\.(\w+)|\[(\d+|"(?:[^"\\]|\\.)*")\]/g;

export function standard<T>(decode: (value: unknown) => T): Standard<T> {
  function validate(value: unknown): Result<T> {
    try {
      return { value: decode(value) };
    } catch (error) {
      if (!(error instanceof DecodeError)) throw error;
      const steps = [...error.path.matchAll(STEP)];
      const path = steps.map(([, word, json = ""]): Step => word ?? JSON.parse(json));
      return { issues: [{ message: `expected ${error.expected}, got ${error.got}`, path }] };
    }
  }

  return { version: 1, vendor: "ahpgen", validate };
}
