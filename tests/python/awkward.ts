// Names and text that a careless generator would turn into broken or different code.

/** """ ends a docstring, \N{BAD} is an escape and "this" ends in a quote" */
export interface Model {
  /** \*/
  self: string;
  /** "starts with a quote */
  builtins?: string;
  extra_fields?: Record<string, number>;
  extraFields?: string;
  tuple?: [string, number?];
  float?: number;
  mro?: "fixed";
  "": number;
  "3d"?: boolean;
  "$ref"?: string;
  __proto__?: string;
  "ﬁle"?: string;
  file?: string;
  名前?: 名前;
  nothing?: never;
  /**
   *	A tab, a right-to-left override ‮ and a form feed  .
   *
   *     indented code
   */
  aVeryLongFieldNameThatLeavesNoRoomOnItsLineAtAll?: AnEquallyLongTypeNameThatPushesItOverTheEdge;
  /** This comment is just long enough that its closing quotes would pass the limit.. */
  item10?: 1.5 | "x" | true;
  item9?: -1;
  item09?: null;
}

export interface 名前 { 名前: string }
export interface AnEquallyLongTypeNameThatPushesItOverTheEdge {}
export interface DecodeError { raw: "a"; key: string }
export interface KeyError { raw: "b"; value?: Literal }
export type Literal = DecodeError | KeyError;
export interface UnknownLiteral { data: Mapping }
export type Mapping = Record<string, Literal[] | null>;
export type list = [Model, ...Literal[]];
export type Nothing = never;
export type Maybe = { held: string } | null;
export type Quotes = "'" | '"' | '"""' | "\\" | "\n" | "\ud800" | "{{ 1 }}";
export enum Empty {}
export enum Mixed { Word = "word", Count = 1 }
export type Frame = { v: 1; ok: true } | { v: 1; ok: false } | { v: -2 };

export const UNSET = "a constant of the same name as ours";
export const limits = { depth: 4, names: [], nested: { on: true } } as const;
export const RATIOS = [0.5, 1e21] as const;

export interface CallMap {
  "a/list": { params: string[]; result: Quotes | null };
  "a/pair": { params: [string, number]; result: "done" };
  list: { params: Model; result: Literal[] };
  request: { params?: KeyError; result: never };
  str: { result: Record<string, Quotes>[] | Record<string, Frame>[] | Record<string, Mapping[]>[] | null };
  "a/poke": { params: { force?: boolean } };
}
