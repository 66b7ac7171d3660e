// The protocol of Behaviour.kt. The adapter adds the declarations that are too long to write out.

export interface Login { token: string; n?: number }
export type Step = { kind: "walk"; pace: number } | { kind: "rest" };
export interface Trip { steps: Step[] }
export enum Colour { Red = "red" }
export enum Bits { A = 1 << 0, B = 1 << 1 }
export interface Left { next?: Tree; l?: string }
export interface Right { next?: Tree; r?: string }
export type Tree = Left | Right;

/** @exhaustive */
export enum Shade { Dark = "dark", Dim = "dark" }
/** @exhaustive */
export enum A { A = "a", entries = "e", name = "n" }

/** Opens /* a nested comment, and [links](nowhere) to <b>${nothing}</b>. */
export interface Hostile {
  token?: string;
  entries: string; it: string; apply: string; required: string; masked: string; field: string;
  class: string; toJson: string; hashCode: string; copy: string; component1: string; json: string;
  "${x}": "$y"; Companion: string; isOpen: boolean; open: boolean; हिन्दी: हिन्दी; descriptor: string;
}
export interface हिन्दी { tag: 種.名; 種: string }
export enum 種 { 名 = "a", 前 = "b" }
export interface Unknown { a: string }
export interface Read { b: string }
export interface Outcome { c: string }
export interface StringValue { d: string }
export interface ModelsKt { e: string }
export interface Error { f: string }
export interface Result { type: ResultType; error: Error }
export enum ResultType { Done = "done" }
export interface JsonArray { g: string }
export type Clashes = Unknown | Read | Outcome | StringValue | ModelsKt | string | 18446744073709551616;
export type Deep = Deep[] | null;
export interface Deeper { a?: Deep; b: [], c: [string], d: [string, boolean, Deep, null] }
export const HUGE = 18446744073709551616;
export const NOTHING = null;
