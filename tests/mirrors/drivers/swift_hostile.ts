// Names and shapes that Swift in particular could trip over.

/** <script>x</script> and `a<b` \(1) */
export interface Words {
  self: string; Self: string; init: string; Type: string; default: string; inout: string;
  var: string; let: string; in?: string; repeat?: boolean; nil?: null; true?: true; _: string;
  fields: string; json: string; reader: string; _json: string; _nulls: string; hashValue: number;
  description: string; encode: string; hash: string; extraFields: string; customMirror: string;
  token?: string; "\\(x)"?: string; borrowing: string; isolated: string; each: string; any: string;
  some: string; async: string; await: string; get: string; set: string; consume: string;
  copy: string; sending: string; package: string; discard: string; then: string; unsafe: string;
  /** @sensitive */ class: string;
}
export interface Data { error?: Error; type?: Type; self?: Self; value?: JSONValue; at?: Index }
export interface Error { result?: Result; hostile?: Hostile }
export interface Type { tuple?: [] }
export interface Self { only: [...string[]]; gaps: [string?, (string | null)?, ...("x")[]] }
export interface JSONValue { [key: string]: "x" }
export interface Result { big: 1e30; ratio: 0.5; huge?: 36893488147419103232 }
export interface Hostile { nested: [[string, [number]], Hostile?] }
export interface Index {}
export interface Value {}
export interface Key {}
export interface Wrapped {}
export interface Choice {}
export interface Outcome {}
export interface Params {}
export interface T {}

export type Open = "self" | "init" | "none" | "some" | "default" | "rawValue" | "Type" | "K" | "\u212a";
/** @exhaustive */
export type Closed = "self" | "none" | "case" | "allCases" | "hash" | "\u00e9" | "e\u0301" | "";
/** @exhaustive */
export enum Twice { First = -1, Again = -1, Default = 2 }
/** @exhaustive */
export enum Vacant {}
export enum Flags { None = 0, IsEmpty = 1 << 0, Union = 1 << 1, Contains = 1 << 2 }
export interface Default { v: 0.5 }
export interface None { v: 1e30 }
export interface Some { v: true }
export interface Unknown { v: "x" }
export type Cases = Default | None | Some | Unknown | "self" | 2.5 | null;
export interface Tag { kind: "tag" }
export type Tagged = Tag | { kind: "other" };
export type Chain = [string, Chain | null];
export type Exact = "only";
export interface Patch { closed?: Closed | null; raw?: unknown; exact?: Exact | null; open?: Open }

export const self = 1;
export const DEFAULT = { a: [], b: {}, c: null, d: -0.5 } as const;
export interface CallMap {
  default: { params: Exact | null; result: null };
  allNames: { params: [string] };
}
