// Keeps secrets out of `console.log` in Node, Deno and Bun, which ask an object how to print it.

import { isObject, type JsonObject } from "./json.js";

const MASK = "***";
const INSPECT = /* @__PURE__ */ Symbol.for("nodejs.util.inspect.custom");

// Each is compared with a name's words, in lower case and with a space around each.
const SECRET_PARTS: string[] = ["{secret parts}"];
const PUBLIC_ENDINGS: string[] = ["{public endings}"];
const SECRET_KEYS: string[] = ["{secret keys}"];

/** True for `DB_PASSWORD` and `privateKey`, but not for `maxTokens` or `TOKEN_TTL`. */
function isSecretName(name: string): boolean {
  if (SECRET_KEYS.includes(name)) return true;
  const words = ` ${name.replace(/([a-z])([A-Z])/g, "$1 $2")} `
    .replace(/[^A-Za-z]+/g, " ")
    .toLowerCase();
  if (PUBLIC_ENDINGS.some((ending) => words.endsWith(ending))) return false;
  return SECRET_PARTS.some((part) => words.includes(part));
}

function masked(value: unknown, secrets: readonly string[] = []): unknown {
  if (Array.isArray(value)) return value.map(maskedPart);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => {
    const isSecret = secrets.includes(key) || (typeof item !== "boolean" && isSecretName(key));
    return [key, isSecret ? MASK : maskedPart(item)];
  });
  return Object.fromEntries(entries);
}

function maskedPart(value: unknown): unknown {
  const masksItself = isObject(value) && INSPECT in value;
  return masksItself ? value : masked(value);
}

/** Returns what gives an object a hidden method that prints it with `secrets` masked too. */
export function masking(secrets: readonly string[]): (value: object) => void {
  function inspect(this: JsonObject) {
    return masked(this, secrets);
  }
  // V8 adds a getter in about half the time that it adds a hidden value in.
  const method = { configurable: true, get: () => inspect };
  return (value) => {
    const isDone = secrets.length === 0 && INSPECT in value;
    if (!isDone) Reflect.defineProperty(value, INSPECT, method);
  };
}
