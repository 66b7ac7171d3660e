// A place of each kind for the values of exact.py.

export interface Sample {
  /** @integer */
  count?: number;
  ratio?: number;
  ratios?: number[];
  either?: string | number;
  exactly?: 1.5;
  text?: string;
  raw?: unknown;
  bag?: Bag;
  pair?: Couple;
  inner?: Empty;
}
export interface Empty {}
export interface Fixed { v: 1.5 }
export type Event = { kind: "tick"; at: number } | { kind: "tock" };
export type Versioned = { v: 1; old: string } | { v: 2; fresh: string };
export type Ratio = number;
export type Ratios = number[];
export type Raw = unknown;
export type Bag = Record<string, unknown>;
export type Raws = unknown[];
export type Couple = [string, unknown];
export interface Old { /** @deprecated Use `id`. */ name: string; id?: string }
