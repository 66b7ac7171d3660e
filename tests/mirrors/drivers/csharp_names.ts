// Names that C#, .NET or the mirror's runtime already use. The mirror has only to compile.

/** </summary> & <b> `a < b` &#0; */
export interface Task { task: Task[]; Task?: string; toString?: string; extraFields?: number }
export interface List { class: Dictionary; meta?: string; _meta?: string; "𝒳𠀀·"?: string }
export interface Dictionary { system: System; math: Math; kind: Kind.Kind; other?: Kind.Value }
export interface System { encoding?: Encoding; wire?: Wire }
export interface Math { type: Type }
export interface Encoding {}
export interface Enumerable {}
export interface Optional { optional?: Optional | null }
export interface Json { instance: Instance }
export interface Instance {}
export interface InstanceConverter {}
export interface Wire {}
export interface Global {}
export interface Names {}
export interface Read { read: Read[] }
export interface Member {}
export interface ExtraFields { extraFields: string }
export interface T { t: TExtra }
export interface TExtra { [key: string]: T | null }
export enum Kind { Kind = "kind", Value = "value", IsKnown = "known", Same = "kind", Clone = "c" }
export enum Value { Value = "v" }
/** @exhaustive @deprecated */
export enum Type { Type = "t", Again = "t", /** @deprecated */ Old = "\ud800" }
/** @exhaustive */
export enum Signed { Low = -5, Same = -5 }
export type Variant = Member | Read | "value" | "variantKind" | "variant" | 3 | string[] | (string | null)[];
export type VariantKind = { ok: true } | { ok: false } | { ok?: undefined; n: number };
export type Anything = Record<string, unknown> | unknown[] | Kind.Value;
export type Pair = [Pair?];
export type Chain = Chain[] | null;
export interface Tuples {
  none: [];
  one?: [string];
  rest: [...number[]];
  long: [1, 2, 3, 4, 5, 6, 7, 8, [string, Kind?] | null];
}
export const Wire_ = { a: "\ud800" } as const;
export const PROTOCOL_CONSTANTS = 1e21;
export interface AllMap { all: { params: Task | null; result: [string, string] | null }; allMap: { params: Kind } }
export enum Known { Known = "k", KnownValue = "v", KnownMember = "m", KnownValues = "s" }
export enum KnownValue { One = "1", /** @deprecated */ Two = "2" }
export type Tag = { tag: "a"; clone: Tag } | { tag: "b" } | "tag" | "tagValue" | "clone";
export interface WireExtensions { with: string; valueEquals: WireComparer; nullKeys: TagReader; copy: string }
export interface WireComparer { equalityContract: string; printMembers: string }
export interface TagReader {}
