// Names that TypeScript or the runtime has a use for, and keys that every object inherits.

export interface Object { constructor?: string; __proto__?: Array; toString: number }
export interface Array { items: string[]; new: boolean; "a-b"?: Record }
export interface Record { byName: { [key: string]: Error } }
export interface Error { codec?: Codec; absent?: Absent }
export type Codec = string;
export type Absent = "here" | "gone";
export interface codecs { $: $; $t?: $t }
export type $ = number;
export type $t = boolean;
export interface asserts { is?: asserts; from?: from }
export type from = [asserts, (string | null)?];
export interface Anything { value?: unknown; /** @integer */ count?: number }
export interface Opaque { /** @notArray */ inside: object }
export enum Huge { Small = 1, Large = 9007199254740993 }

export enum Mode { Fast = "fast", Safe = "safe" }
export type Reply =
  | { type: "plain"; mode: Mode }
  | { type: "rich"; format: "html"; html: string }
  | { type: "rich"; format: "pdf"; pages: number };
export type Versioned = { v: 1; old: string } | { v: 2; fresh: string };

export const Codec = "a constant beside a type";
export const INHERITED = { ["__proto__"]: { polluted: true } } as const;
export const NOTHING = null;

/** @methods */
export interface Map {
  __proto__: { params: Mode; result: null };
  "a/b": { params?: Anything };
}
