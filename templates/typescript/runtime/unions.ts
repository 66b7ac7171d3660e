// Codecs of unions, which choose a member by JSON type, by tag and by best fit.

import { CHECK, type Codec, codec, type Match, type Memo, once } from "./codec.js";
import {
  Fault,
  kindOf,
  MISSING_KEY,
  mismatch,
  notAmong,
  type Scalar,
  withArticle,
} from "./errors.js";
import { type JsonObject, own, requireJson } from "./json.js";
import { WHOLE_FLOAT } from "./numbers.js";
import { original } from "./originals.js";

type Chooser = (value: unknown, memo: Memo) => Match | Fault;
type Route = Codec<unknown> | Chooser;

function unknownVariant(memo: Memo): Match {
  memo.hasOtherKeys = true;
  return { member: undefined, score: 0 };
}

function follow(route: Route, value: unknown, memo: Memo): Match | Fault {
  if (typeof route === "function") return route(value, memo);
  const score = route[CHECK](value, memo);
  return typeof score === "number" ? { member: route, score } : score;
}

export interface UnionCodec<T> extends Codec<T> {
  /** The codec of the member that a value belongs to, or `undefined` for the unknown variant. */
  memberOf(value: T): Codec<unknown> | undefined;
  /** Whether a value belongs to this member. It narrows a union that has no tag. */
  holds<Member extends T>(value: T, member: Codec<Member>): value is Member;
}

export function union<T>(name: string, build: () => { [kind: string]: Route }): UnionCodec<T> {
  const routes = once(() => new Map(Object.entries(build())));

  function choose(value: unknown, memo: Memo): Match | Fault {
    const route = routes().get(kindOf(value));
    if (route) return follow(route, value, memo);
    return mismatch([...routes().keys()].map(withArticle).join(" or "), value);
  }

  function memberOf(value: T): Codec<unknown> | undefined {
    requireJson(value);
    const outcome = choose(value, {});
    if (outcome instanceof Fault) throw outcome.toError();
    return outcome.member;
  }

  return {
    ...codec<T>(name, (value, memo) => {
      const outcome = choose(value, memo);
      return outcome instanceof Fault ? outcome : outcome.score;
    }),
    memberOf,
    holds: <Member extends T>(value: T, member: Codec<Member>): value is Member =>
      memberOf(value) === member,
  };
}

interface Fallbacks {
  /** For an object whose tag is missing or null. */
  readonly absent?: Route;
  /** The JSON types of tag that give the unknown variant. */
  readonly unknown?: readonly string[];
  /** For any other tag. */
  readonly otherwise?: Route;
}

export function byTag(key: string, cases: [Scalar, Route][], fallbacks: Fallbacks = {}): Chooser {
  const routes = new Map<unknown, Route>(cases);
  return (value, memo) => {
    const tag = own(value as JsonObject, key);
    let route = routes.get(tag);
    if (route) return follow(route, value, memo);
    const isKnown = tag === WHOLE_FLOAT && routes.has(own(original(value as JsonObject), key));
    if (!isKnown && fallbacks.unknown?.includes(kindOf(tag))) return unknownVariant(memo);
    route = tag === undefined || tag === null ? fallbacks.absent : fallbacks.otherwise;
    if (route) return follow(route, value, memo);
    const known = cases.map(([each]) => each);
    return (tag === undefined ? MISSING_KEY : notAmong(known, tag)).under(key);
  };
}

/** The member that understands the most of a value. A tie goes to the earlier one. */
export function bestFit(members: Codec<unknown>[]): Chooser {
  return (value, memo) => {
    memo.fits ??= new Map();
    const known = memo.fits.get(members) ?? new Map<unknown, Match | Fault>();
    memo.fits.set(members, known);
    const best =
      known.get(value) ??
      members
        .map((member) => follow(member, value, memo))
        .reduce((first, next) => (merit(next) > merit(first) ? next : first));
    known.set(value, best);
    if (!(best instanceof Fault) || best.got !== MISSING_KEY.got || best.steps.length > 1) return best;
    const lacks = `each lacks a required key, such as ${JSON.stringify(best.steps[0])}`;
    return new Fault("a member of the union", `an object that no member fits, as ${lacks}`);
  };
}

/** A member, the keys that must all be there, and those of which one may be missing. */
type Outline = [member: Codec<unknown>, keys: string[], most: string[]];

/** Chooses in an open union with no tag, by the members that an object resembles. */
export function byKeys(outlines: Outline[], several: Route): Chooser {
  return (value, memo) => {
    const lacks = (key: string) => own(value as JsonObject, key) === undefined;
    const [first, second] = outlines.filter(
      ([, keys, most]) => !keys.some(lacks) && most.filter(lacks).length <= 1,
    );
    return first ? follow(second ? several : first[0], value, memo) : unknownVariant(memo);
  };
}

/** Any match beats any fault. A deeper fault says more, and a missing key says the least. */
function merit(outcome: Match | Fault): number {
  if (!(outcome instanceof Fault)) return outcome.score;
  return -1 / (2 * outcome.steps.length + (outcome.got === MISSING_KEY.got ? 1 : 2));
}
