// Codecs of scalars, enums, containers and objects.

import { CHECK, type Codec, codec, type Memo, once } from "./codec.js";
import {
  Fault,
  MISSING_KEY,
  mismatch,
  NOT_WRITTEN_AS_INTEGER,
  notAmong,
  type Scalar,
  spell,
} from "./errors.js";
import { isObject, type JsonObject } from "./json.js";
import { isExactNumber, isNearDouble, isPast53Bits, WHOLE_FLOAT } from "./numbers.js";
import { masking } from "./secrets.js";

function primitive<T>(name: string, expected: string, test: (value: unknown) => boolean): Codec<T> {
  return codec(name, (value) => (test(value) ? 0 : mismatch(expected, value)));
}

export const unknown: Codec<unknown> = /* @__PURE__ */ codec("unknown", (value, memo) => {
  memo.hasOtherKeys ||= typeof value === "object";
  return 0;
});
export const object: Codec<JsonObject> = /* @__PURE__ */ codec("object", (value, memo) =>
  isObject(value) ? unknown[CHECK](value, memo) : mismatch("an object", value),
);
export const never: Codec<never> = /* @__PURE__ */ primitive("never", "no value", () => false);
export const nil: Codec<null> =
  /* @__PURE__ */ primitive("null", "null", (value) => value === null);
export const string: Codec<string> =
  /* @__PURE__ */ primitive("string", "a string", (v) => typeof v === "string");
export const boolean: Codec<boolean> =
  /* @__PURE__ */ primitive("boolean", "a boolean", (v) => v === !!v);

function notNumber(expected: string, value: unknown): Fault {
  if (!isExactNumber(value)) return mismatch(expected, value);
  return new Fault(expected, "one that a double would round");
}

export const number: Codec<number> = /* @__PURE__ */ codec("number", (value, memo) => {
  if (typeof value === "number") return 0;
  const { doubles } = memo;
  if (!doubles || !isExactNumber(value) || !isNearDouble(value)) return notNumber("a number", value);
  doubles.add(value);
  return 0;
});

/** An integer by convention: a fraction is valid, but a value that may have been rounded is not. */
export const nominalInteger: Codec<number> = /* @__PURE__ */ codec("nominal integer", nominal);

function nominal(value: unknown, memo: Memo): number | Fault {
  if (isExactNumber(value) && !isPast53Bits(Number(value.text))) return number[CHECK](value, memo);
  if (typeof value !== "number") return notNumber("a number", value);
  if (value === WHOLE_FLOAT || !isPast53Bits(value)) return 0;
  return new Fault("a safe integer", "one past 53 bits");
}

export const integer: Codec<number> = /* @__PURE__ */ codec("integer", (value, memo) => {
  if (typeof value !== "number") return notNumber("an integer", value);
  if (Math.trunc(value) !== value) return new Fault("an integer", "a fraction");
  return nominal(value, memo);
});

interface LiteralCodec<T> extends Codec<T> {
  readonly value: Scalar;
}

export function literal<T>(value: Scalar): LiteralCodec<T> {
  const exact = codec<T>(spell(value), (got) => (got === value ? 0 : notAmong([value], got)));
  return { ...exact, value };
}

/** `others` takes the values that are not listed. A closed enum has none. */
export function enumeration<T>(name: string, values: Scalar[], others?: Codec<unknown>): Codec<T> {
  const known = new Set<unknown>(values);
  return codec(name, (value, memo) => {
    if (known.has(value)) return 1;
    if (value === WHOLE_FLOAT && others === integer) return NOT_WRITTEN_AS_INTEGER;
    return others ? others[CHECK](value, memo) : notAmong(values, value);
  });
}

/** Some members of an enum. Its other members are refused, and unknown values follow the enum. */
export function subset<T>(whole: Codec<unknown>, values: Scalar[]): Codec<T> {
  return codec(values.map(spell).join(" | "), (value, memo) => {
    const outcome = whole[CHECK](value, memo);
    return outcome === 1 && !values.includes(value as Scalar) ? notAmong(values, value) : outcome;
  });
}

export function bitset(name: string): Codec<number> {
  return codec(name, (value, memo) => {
    const outcome = value === WHOLE_FLOAT ? NOT_WRITTEN_AS_INTEGER : integer[CHECK](value, memo);
    if (outcome !== 0) return outcome;
    return (value as number) < 0 ? new Fault("an integer of flags", "a negative number") : 1;
  });
}

export function alias<T>(name: string, build: () => Codec<unknown>): Codec<T> {
  const target = once(build);
  return codec(name, (value, memo) => target()[CHECK](value, memo));
}

export function nullable<T>(inner: Codec<unknown>): Codec<T> {
  return codec(`(${inner.name} | null)`, (value, memo) =>
    value === null ? 0 : inner[CHECK](value, memo),
  );
}

export function array<T>(item: Codec<unknown>): Codec<T> {
  return codec(`${item.name}[]`, tuple([], 0, item)[CHECK]);
}

export function tuple<T>(
  items: Codec<unknown>[],
  required: number,
  rest?: Codec<unknown>,
): Codec<T> {
  const names = items.map((item, index) => item.name + (index < required ? "" : "?"));
  if (rest) names.push(`...${rest.name}[]`);
  return codec(`[${names.join(", ")}]`, (value, memo) => {
    if (!Array.isArray(value)) return mismatch("an array", value);
    if (value.length < required) return new Fault(`at least ${required} items`, `${value.length}`);
    let score = 0;
    for (let index = 0; index < value.length; index++) {
      const item = index < items.length ? items[index] : rest;
      if (!item) return new Fault(`at most ${items.length} items`, `${value.length}`);
      const outcome = item[CHECK](value[index], memo);
      if (typeof outcome !== "number") return outcome.under(index);
      score += outcome;
    }
    return score;
  });
}

export function map<T>(item: Codec<unknown>): Codec<T> {
  return codec(`Record<string, ${item.name}>`, (value, memo) =>
    isObject(value) ? checkOtherKeys(value, {}, item, memo) : mismatch("an object", value),
  );
}

function checkOtherKeys(value: JsonObject, declared: object, item: Codec<unknown>, memo: Memo) {
  memo.hasOtherKeys = true;
  let score = 0;
  for (const key of Object.keys(value)) {
    if (value[key] === undefined || Object.hasOwn(declared, key)) continue;
    const outcome = item[CHECK](value[key], memo);
    if (typeof outcome !== "number") return outcome.under(key);
    score += outcome;
  }
  return score;
}

interface Optional {
  readonly optional: Codec<unknown>;
  readonly takesNull: boolean;
}

export function optional(inner: Codec<unknown>): Optional {
  return { optional: inner, takesNull: true };
}

/** A tag that `create` fills in, though a decoder takes whatever the field does. */
export function tag<Field extends object>(field: Field, value: Scalar): Field {
  return { ...field, value };
}

/** A key that must not be there, not even with `null`. */
export const forbidden: Optional = { optional: never, takesNull: false };

/** `create` needs no tag, and overwrites any that it gets. */
type Tags<Tag extends string> = [Tag] extends [never] ? unknown : { [Key in Tag]?: unknown };

/** The codec of an interface. `Tag` is its keys that have only one value. */
export interface StructCodec<T, Tag extends string = never> extends Codec<T> {
  /** A new value with its tags filled in. */
  create(fields: { [Key in keyof T as Key extends Tag ? never : Key]: T[Key] } & Tags<Tag>): T;
}

function firstMissing<Field extends { key: string }>(value: JsonObject, fields: Field[]) {
  const keys = Object.keys(value);
  return fields.find(({ key }) => !keys.includes(key) || value[key] === undefined);
}

/**
 * `buildExtra` gives the type of undeclared keys, from an index signature.
 * `secrets` are the keys that a log must not show.
 */
export function struct<T, Tag extends string>(
  name: string,
  build: () => { readonly [key: string]: Codec<unknown> | LiteralCodec<unknown> | Optional },
  buildExtra?: () => Codec<unknown>,
  secrets: readonly string[] = [],
): StructCodec<T, Tag> {
  const mask = masking(secrets);
  const layout = once(() => {
    const declared = build();
    const entries = Object.entries(declared);
    const fields = entries.map(([key, field], place) => {
      const required = !("optional" in field);
      const takesNull = !required && field.takesNull;
      const inner = required ? field : field.optional;
      return { key, place, required, takesNull, isString: inner === string, check: inner[CHECK] };
    });
    const tags = entries.flatMap(([key, field]) => ("value" in field ? [[key, field.value]] : []));
    return {
      declared,
      fields,
      byKey: new Map(fields.map((field) => [field.key, field])),
      required: fields.filter((field) => field.required),
      tags: Object.fromEntries(tags),
      extra: buildExtra?.(),
    };
  });

  function check(given: unknown, memo: Memo): number | Fault {
    const isContainer = typeof given === "object" && given !== null;
    if (!isContainer || Array.isArray(given)) return mismatch("an object", given);
    const value = given as JsonObject;
    const { declared, fields, byKey, required, extra } = layout();
    let score = 0;
    let lacking = required.length;
    // Going by the value's keys is the fast way. The fault that counts is the first declared.
    let fault: Fault | undefined;
    let faultPlace = byKey.size;
    let next = 0;
    for (const key in value) {
      const item = Object.prototype.hasOwnProperty.call(value, key) ? value[key] : undefined;
      // Only an exact number has one, and finding it here spares each object a look-up.
      if (typeof item === "bigint") return mismatch("an object", value);
      // Most peers write keys in the declared order.
      const field = fields[next]?.key === key ? fields[next] : byKey.get(key);
      if (!field) memo.hasOtherKeys = true;
      if (!field || item === undefined) continue;
      next = field.place + 1;
      if (field.required) lacking--;
      if (field.place > faultPlace || (item === null && field.takesNull)) continue;
      const outcome = field.isString && typeof item === "string" ? 0 : field.check(item, memo);
      if (typeof outcome !== "number") {
        fault = outcome.under(key);
        faultPlace = field.place;
      } else if (item !== null) {
        score += outcome + 1;
      }
    }
    const missing = lacking ? firstMissing(value, required) : undefined;
    if (missing && missing.place < faultPlace) return MISSING_KEY.under(missing.key);
    if (fault) return fault;
    if (secrets.length) mask(value);
    const others = extra ? checkOtherKeys(value, declared, extra, memo) : 0;
    return typeof others === "number" ? score + others : others;
  }

  return {
    ...codec<T>(name, check),
    create(fields) {
      // The tags come first, and win over those of a value that was spread into `fields`.
      const value = { ...layout().tags, ...fields, ...layout().tags };
      mask(value);
      return value;
    },
  };
}

type Codecs<Parts> = { readonly [Part in keyof Parts]: Codec<Parts[Part]> };

/** For each method of a method map, the codecs of its `params` and of its `result`. */
export type Methods<Table> = { readonly [Name in keyof Table]: Codecs<Required<Table[Name]>> };

/** With no prototype, a name that a peer sent finds a method or nothing. */
export function methods<Table>(table: Methods<Table>): Methods<Table> {
  return Object.assign(Object.create(null), table);
}
