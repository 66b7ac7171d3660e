// Names and comments that trouble rustc, clippy or rustdoc in particular.

/**
 * A <b>tag, a [link], a [`Span`], https://example.com/a_b and `Vec<[T]>`.
 *
 * ```
 * compile_error!("fenced");
 * ```
 *
 *     compile_error!("indented");
 *
 * -      compile_error!("in a list");
 * lazily continued
 *   - ~~~
 *     compile_error!("fenced in a list");
 * 1. one
 *          overindented
 *
 * >     compile_error!("quoted");
 *
 * | a | b |
 * |---|---|
 * | `x|<i>` | y |
 *
 * ~~~~rust
 * ```
 * compile_error!("never closed");
 */
export interface Self { crate: string; super?: String; type: Option; gen: Box; extra: number; foo: 2 | true }
export interface String { fn: Vec; /** @sensitive */ match?: string }
export type Option = "None" | "Some" | "Self" | "self" | "Unrecognized";
export type Box = Result | Ok | 5000000000 | 3.14159;
export type Vec = [];
export interface Result { big: 5000000000; value: S; reader?: D }
export interface Ok { impossible: never; text: "only" | null }
export type S = "s";
export type D = [D | null, S, S, S, S, S, S];
export type Pair = [Pair | null, string];
export enum Twice { One = 1, Uno = 1, Error = 2 }
export enum Fault { Err = "e", Error = "error" }
export interface Default { one?: Twice.One; fault: Fault.Err | null; from?: From }
export interface From { wide: "\ud83d\ude00" }
export interface Iterator { a: Clone; b: Debug }
export interface Clone {}
/** @exhaustive */
export enum Debug {}
export const PI = 3.14159;
export const ROUTES = [1, "a", null] as const;
export interface CommandMap {
  string: { params: Self; result: [string?] };
  "self": { params: Record<string, never[]>; result: null };
}
export type Text = string;
export type SameInRust = Text[] | string[] | Text | Looped | Flags;
export interface Looped { "`": "``"; "a`b"?: SameInRust }
export enum Flags { None = 0, A = 1 << 0 }
