// Every way in which a union can be told apart, and every way in which a type can recurse.

export enum Kind { Text = "text", Int = "int", Real = "real" }
export type Question = { kind: Kind.Text } | { kind: Kind.Int | Kind.Real; max?: number };

/** @exhaustive */
export enum Side { Left = "l", Right = "r" }
export type Hand = { side: Side.Left } | { side: Side.Right; ring?: Side };

/** @nonexhaustive */
export enum OriginKind { Auto = "auto" }
export interface Auto { kind: OriginKind.Auto; id: string }
export type Origin = Auto;

export type CatchAll = { type: "a"; n: number } | { type: "b" } | { type: string; text: string };
export type Shape = { kind: "dot" } | { kind: "line" };
export type Paint = { type: "fill" } | { type: "stroke" };
export type Step = Shape | Paint;
export type Loose = string | number | boolean | null | Shape | Shape[];

export interface Empty {}
export interface Base { id: string }
export interface Sub extends Base { note?: string; kind?: Kind }
export type Fit = Empty | Base | Sub | Record<string, number>;
export type Holder = { item: Base } | { item: Sub };
export type Lists = Base[] | Sub[] | [number, number];

export interface Left { next?: Tree; l?: string }
export interface Right { next?: Tree; r?: string }
export type Tree = Left | Right;
export interface Ring { next: Ring | null; pair?: [Ring, Ring?]; patch?: Ring | null }
export type Forest = Forest[];
export type Nest = string | (Nest | number[])[];

export interface Row { first?: Base; [key: string]: Base | undefined }
export interface Grid { cells: (number | null)[][]; byName?: Record<string, Kind[] | null> }
export enum Level { Low = 0, High = 1 }
export enum Bits { A = 1 << 0, Top = (1 << 31) >>> 0 }
export interface Numbers { level: Level; bits?: Bits; /** @integer */ whole: number; raw: object }

export interface Cat { id: string; name: string; lives: number }
export interface Dog { id: string; name: string; bark: string; bite: boolean }
export interface Pup extends Dog { age: number }
/** @nonexhaustive */
export type Pet = Cat | Dog | Pup | Base[] | string;
export interface Kennel { /** @nonexhaustive */ guest?: Dog | number; /** @forbidden */ cat?: never }

// Members with fields in common, which Kotlin and Swift read from the union.
export interface Start { /** @integer */ id: number; method: "start"; note: string; patch?: string | null; params: Base }
export interface Stop { /** @integer */ id: number; method: "stop"; note?: string; patch?: string | null; params?: Kind }
/** @exhaustive */
export type Call = Start | Stop;
export type OpenCall = Start | Stop;

// A key or a constant points to one member, so that another does not take its malformed messages.
export interface Ask { jsonrpc: "2.0"; id: string | number[]; method: string }
export interface Tell { jsonrpc: "2.0"; method: string }
export type Message = Ask | Tell;
export interface Done { resultType: string; content: { text: string }[] }
export interface Waiting { resultType: string; state?: string }
export type Result = Waiting | Done;

// A map can hold a secret wherever it stands.
export type Env = Record<string, string> | Record<string, string>[] | "inherit" | null;
export type Folder = { [name: string]: [string, Folder | null] };
export type Job = [string, Record<string, string>?];
export interface Launch { env?: Env; folder?: Folder; job?: Job }
