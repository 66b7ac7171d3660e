// What go_behaviour_test.go builds by hand, and names and comments that Go's tools are touchy about.

export interface Login { user: string; /** @sensitive */ token: string; format?: string }
export interface Session { logins: Login[]; patch?: string | null; next?: Session }
export interface Vault {
  byName: Record<string, Login>;
  pair?: [Login, ...Login[]];
  either?: Login | Login[] | string | null;
  /** @sensitive */ keys?: string[];
  other?: unknown;
}
export interface Logins { main?: Login; [name: string]: Login | undefined }
export interface Repo { clone: string; cloneValue?: string; equal: boolean; logValue?: Login }
export interface Count { /** @integer */ n: number }
/** @exhaustive */
export enum Side { Left = "l", Right = "r" }
export type Choice = { kind: "a"; side: Side } | { kind: "b" };
export interface Left { next?: Tree; l?: string }
export interface Right { next?: Tree; r?: string }
export type Tree = Left | Right;
export type Span = [string, number?, boolean?];

/**
 * +build ignore
 *
 * Looks Like A Heading
 *
 * Doubled ''quotes'' and ``backquotes``, and a [link]: https://example.com
 *
 * [link]: https://example.com
 * * a list
 *   that wraps
 * ```
 * go:build ignore
 * ```
 * 1. numbered
 * @deprecated
 */
export interface Marshal { marshalJSON: string; "-"?: 1; "a,b": "x"[]; "`": null; " ": Endless | null }
export interface Endless { again: Endless; pair: [Endless] }
export type Chain = Chain[] | null;
export type Flag = "on" | null;
export type Huge = { n: 18446744073709551616 } | { n: 4294967296 };
export type Scalars = Flag | Span | 1.5 | Record<string, never>;
export interface AMemberWhoseNameIsSoLongThatItsMarkerMethodCannotStayOnOneLine { k: 1 }
export type AUnionWhoseNameIsAlsoRatherLong =
  AMemberWhoseNameIsSoLongThatItsMarkerMethodCannotStayOnOneLine | Count;
