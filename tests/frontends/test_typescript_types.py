"""What type expressions evaluate to."""

import subprocess

import pytest

from ahpgen import ir
from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol
from tests.support.npm import npm_tool
from tests.support.typescript import Reading

PRELUDE = """
interface Tree { age: number; name?: string; ring: string | undefined }
interface Cat { kind: "pet/cat"; lives: number }
interface Cow { kind: "farm/cow"; milk: boolean }
type Beast = Cat | Cow;
type Uri = string;
enum Sky { Clear = "clear", Rain = "rain" }
enum Level { Low, High }
const Codes = { Late: -40, Lost: -41 } as const;
const TONES = ["low", "high"] as const;
const loose = { n: 1, list: ["a"] };
declare const brand: unique symbol;
type Head<T> = T extends [infer H, ...unknown[]] ? H : never;
type Reverse<T> = T extends [...infer I, infer L] ? [L, ...Reverse<I>] : [];
type Item<T> = T extends readonly (infer U)[] ? U : T;
type Split<S> = S extends `${infer A}/${infer B}` ? [A, ...Split<B>] : [S];
type Camel<S> = S extends `${infer A}_${infer B}` ? `${A}${Capitalize<Camel<B>>}` : S;
type Deep<T> = T extends object ? { [K in keyof T]?: Deep<T[K]> } : T;
type Data<T> = { [K in keyof T as T[K] extends Function ? never : K]: T[K] };
type Choose<T, K extends keyof T> = { [P in K]: T[P] };
type Maybe<T> = T | null;
declare function feed(beast: Beast, kilos?: number, ...notes: string[]): Promise<Tree>;
declare function pick(a: 1): 2;
declare function pick(a: 3): 4;
declare function wrap<T extends string>(this: Tree, value: T): T[];
const weigh = (cat: Cat, unit = "kg"): cat is Cat => true;
interface Vet { treat(cow: Cow): { healed: boolean }; call: (at: Uri) => Promise<Cat | null> }
class Pen<T = Cat> { static readonly MOST = 9; beast?: T; constructor(public size: 1) {} shut() {} }
declare class Later<T> extends Promise<T> {}
type Handler<T> = (event: T) => void;
type Inline<T> = Parameters<(event: T) => void>;
type All<U> = (U extends unknown ? (u: U) => void : never) extends (u: infer I) => void ? I : 0;
type Is<A, B> = [A] extends [B] ? "yes" : "no";
"""

# Each result is also valid TypeScript, which lets tsc confirm it.
AGREED = [
    ("[a: number, b?: string]", "[number, string?]"),
    ("[...[1, 2], ...[3]]", "[1, 2, 3]"),
    ("0x1F | 0b11 | 0o17 | 1_000 | 1e3 | .5 | -2.0", "31 | 3 | 15 | 1000 | 0.5 | -2"),
    (r"'\x41\u{1F600}\ud83d\ude00' | `a\tb`", r'"A😀😀" | "a\tb"'),
    ("true | false | never", "boolean"),
    ("keyof Tree", '"age" | "name" | "ring"'),
    ("keyof Beast", '"kind"'),
    ("keyof { 1: 0; '2': 0 }", '1 | "2"'),
    ("keyof typeof Sky", '"Clear" | "Rain"'),
    ('Beast["kind"]', '"pet/cat" | "farm/cow"'),
    ("(typeof Codes)[keyof typeof Codes]", "-40 | -41"),
    ("typeof TONES[number]", '"low" | "high"'),
    ('(typeof TONES)["length"]', "2"),
    ("typeof loose", "{n: number; list: Array<string>}"),
    ("typeof Sky.Rain", "Sky.Rain"),
    ("`${Sky}`", '"clear" | "rain"'),
    ("`${'a' | 'b'}-${1 | 2}`", '"a-1" | "a-2" | "b-1" | "b-2"'),
    ("Uppercase<'ab'> | Uncapitalize<'CD'>", '"AB" | "cD"'),
    ("Exclude<Beast, { kind: 'pet/cat' }>", "Cow"),
    ("Extract<Beast, { kind: `pet/${string}` }>", "Cat"),
    ("Exclude<Sky, Sky.Rain>", "Sky.Clear"),
    ("Exclude<boolean | Uri, true>", "false | Uri"),
    ("NonNullable<Beast | null | undefined>", "Beast"),
    ("Partial<Cat>", '{kind?: "pet/cat"; lives?: number}'),
    ("Partial<Record<Sky, 1>>", "{clear?: 1; rain?: 1}"),
    ('Required<Pick<Tree, "name">>', "{name: string}"),
    ('Omit<Beast, "lives">', '{kind: "pet/cat" | "farm/cow"}'),
    ('Choose<Tree, "name" | "age">', "{name?: string; age: number}"),
    ("{ -readonly [K in keyof Cat as `get${Capitalize<K>}`]-?: 1 }", "{getKind: 1; getLives: 1}"),
    ("{ [B in Beast as B['kind']]: B }['pet/cat']", "Cat"),
    ("Data<{ a: 1; f(): void; g: () => 2 }>", "{a: 1}"),
    ("Deep<[1, 2]>", "[1?, 2?]"),
    ("Beast & { kind: 'pet/cat' }", '{kind: "pet/cat"; lives: number}'),
    ("({ a: 1 } | { b: 2 }) & { c?: 3 }", "{a: 1; c?: 3} | {b: 2; c?: 3}"),
    ("{ a: string; b?: 1 } & { a: 'x'; b: 1 }", '{a: "x"; b: 1}'),
    ("keyof Cat & keyof Cow", '"kind"'),
    ("string & number", "never"),
    ("Head<[1, 2]>", "1"),
    ("Reverse<[1, 2, 3]>", "[3, 2, 1]"),
    ("Item<Uri[] | 5>", "Uri | 5"),
    ("Split<'a/b/c'>", '["a", "b", "c"]'),
    ("Camel<'one_two_three'>", '"oneTwoThree"'),
    ("'12' extends `${infer N extends number}` ? N : 0", "12"),
    ("Maybe<1>[] extends Maybe<infer U>[] ? U : 0", "1"),
    ("{ a: 1 } extends Record<string, infer V> ? V : 0", "1"),
    ("Head<never>", "never"),
    ("Is<Sky.Rain, 'rain'>", '"yes"'),
    ("Is<'rain', Sky>", '"no"'),
    ("Is<1, Level>", '"yes"'),
    ("Is<Cat, { name?: string }>", '"no"'),
    ("Is<Tree, { name: string }>", '"no"'),
    ("Is<{ a?: 1 }, { a?: number }>", '"yes"'),
    ("Is<string, {}>", '"yes"'),
    ("Is<string[], [string]>", '"no"'),
    ("Is<Date, object>", '"yes"'),
    ("Is<unknown, string>", '"no"'),
    ("Is<boolean, true | false | 1>", '"yes"'),
    ("any extends string ? 1 : 2", "1 | 2"),
    ("Is<Cat, Record<string, unknown>>", '"no"'),
    ("Is<Pen, { [key: string]: unknown }>", '"no"'),
    ("Is<Cat & Tree, Record<string, unknown>>", '"no"'),
    ("Is<Cat, Record<string, any>>", '"yes"'),
    ("Is<1[], Record<string, any>>", '"yes"'),
    ("Is<1[], Record<string, unknown>>", '"no"'),
    ("Is<Partial<Cat>, Record<string, unknown>>", '"yes"'),
    ("Is<{ a: 1; n_a: '' }, { [key: `n_${string}`]: string }>", '"yes"'),
    ("{ [key: `n_${string}`]: 1; [key: `s_${string}`]: 2 }['s_a']", "2"),
    ("Is<1 | [] | Cat, Object>", '"yes"'),
    ("Is<null, Object>", '"no"'),
    ("Parameters<typeof feed>", "[Beast, number?, ...string[]]"),
    ("Awaited<ReturnType<typeof feed>>", "Tree"),
    ("[Parameters<typeof pick>, ReturnType<typeof pick>]", "[[3], 4]"),
    ("[Parameters<typeof wrap>, ReturnType<typeof wrap<'a'>>]", '[[string], Array<"a">]'),
    ("[Parameters<typeof weigh>, ReturnType<typeof weigh>]", "[[Cat, string?], boolean]"),
    ("[Parameters<Vet['treat']>[0], ReturnType<Vet['treat']>]", "[Cow, {healed: boolean}]"),
    ("Awaited<ReturnType<Vet['call']>>", "Cat | null"),
    ("[Inline<1>, Inline<2>, Parameters<Handler<3>>]", "[[1], [2], [3]]"),
    ("Awaited<Promise<Later<1>> | { then(done: (value: 2) => void): void } | 3>", "1 | 2 | 3"),
    ("Vet['call'] extends (a: infer A) => Promise<infer R> ? [A, R] : 0", "[Uri, Cat | null]"),
    ("typeof feed extends (a: any, ...b: infer B) => any ? B : 0", "[number?, ...string[]]"),
    ("All<{ a: 1 } | { b: 2 }>", "{a: 1; b: 2}"),
    ("Is<(a: 1) => 2, () => 2>", '"no"'),
    ("Is<() => 2, (a: 1) => string>", '"no"'),
    ("Is<() => 2, (...all: never[]) => unknown>", '"yes"'),
    ("Is<Promise<1>, Promise<string>>", '"no"'),
    ("keyof Pen", '"beast" | "size" | "shut"'),
    ("[typeof Pen.MOST, ConstructorParameters<typeof Pen>]", "[9, [1]]"),
    ("InstanceType<typeof Pen<Cow>>['beast'] & {}", "Cow"),
]

ON_THE_WIRE = [
    ("Array<string> | ReadonlyArray<Uri>", "Array<string> | Array<Uri>"),
    ("readonly string[] | null", "Array<string> | null"),
    ("{} & readonly string[] | null", "Array<string> | null"),
    ("[unknown, any]", "[any, any]"),
    ("object", "object | Array<any>"),
    ("Object", "object | Array<any> | string | number | boolean"),
    ("{ a: {} | null }", "{a: {} | Array<any> | string | number | boolean | null}"),
    ("{ a: {} | boolean }", "{a: {} | boolean}"),
    ("{}", "{}"),
    ("[Date, URL | null]", "[string, string | null]"),
    ("Deep<{ at: Date }>", "{at?: string}"),
    ("Omit<Pen<1>, 'size'>", "{beast?: 1}"),
    ("Record<string, Uri | undefined>", "{*: Uri}"),
    ("{ a: 1; [key: string]: number }", "{a: 1; *: number}"),
    ("{ a: 1; [key: `x-${string}`]: string }", "{a: 1; [x-${string}]: string}"),
    ("Omit<{ a: 1; b: 2; [key: string]: unknown }, 'b'>", "{a: 1; *: any}"),
    ("{ [Codes.Late]: 1; [brand]: 2; 1e-7: 3; 0x10: 4 }", "{-40: 1; 1e-7: 3; 16: 4}"),
    ("`v${number}`", "string"),
    ("string & { [brand]: 'id' }", "string"),
    ("'a' | (string & {})", '"a" | string'),
    ("(number | undefined)[]", "Array<number | null>"),
    ("[string, ...number[]]", "[string, ...number]"),
    ("[...string[], number]", "[...string, number]"),
    (
        "{ a: void; b: Tree['name']; get c(): 1; set c(value: 1); d }",
        "{a?: never; b?: string; c: 1; d: any}",
    ),
    ("Omit<{ at: Date; n: 1 }, 'at'>", "{n: 1}"),
    ("{ a: Maybe<Cat> }", "{a: Cat | null}"),
    ("{ a: Partial<Beast> }", "{a: PartialBeast}"),
]


@pytest.mark.parametrize(("written", "expected"), AGREED + ON_THE_WIRE)
def test_evaluates(tmp_path, written, expected):
    found = Reading(tmp_path, f"{PRELUDE}export type T = {written};").types["T"]
    assert found == expected.replace("...string[]", "...string")


@pytest.mark.interop
def test_tsc_agrees(tmp_path):
    checks = [
        f"export const c{at}: Same<{written}, {expected}> = true;"
        for at, (written, expected) in enumerate(AGREED)
    ]
    same = "type Same<A, B> = [A] extends [B] ? ([B] extends [A] ? true : false) : false;"
    (tmp_path / "main.ts").write_text("\n".join([PRELUDE, same, *checks]), encoding="utf-8")
    command = [npm_tool("typescript", "tsc"), "--strict", "--noEmit", "--target", "es2022"]
    result = subprocess.run(
        [*command, "main.ts"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert (result.stdout, result.returncode) == ("", 0)


def test_a_narrowed_field_keeps_its_place_and_inherits_its_doc(tmp_path):
    reading = Reading(
        tmp_path,
        """interface A { /** The kind. */ kind: string; a: 1 }
        interface B { b?: 2 }
        export interface C extends A, B { c: 3; kind: "c" }""",
    )
    assert reading.types == {"C": '{kind: "c"; a: 1; b?: 2; c: 3}'}
    kind, inherited, *_ = reading.definitions["C"].shape.properties
    assert (kind.doc.text, kind.span.line, inherited.span.line) == ("The kind.", 3, 1)


def test_an_object_can_be_kept_from_arrays(tmp_path):
    source = tmp_path / "main.ts"
    source.write_text("export interface A { a: object; /** @notArray */ b: {} | null }")
    options = ReadOptions(overrides={"object": "Record<string, unknown>"})
    fields = load_protocol([source], options).types["A"].fields
    assert [each.type for each in fields] == [ir.MapOf(ir.Primitive.ANY), ir.Nullable(ir.Ref("AB"))]


def test_undefined_counts_through_aliases(tmp_path):
    source = "type M = 1 | undefined; type N = M; export interface A { a: N; b: N[] }"
    assert Reading(tmp_path, source).types == {
        "M": "1",
        "N": "M",
        "A": "{a?: N; b: Array<N | null>}",
    }


def test_generics_get_readable_names(tmp_path):
    reading = Reading(
        tmp_path,
        """export interface Page<T = string> { first: T; next?: Page<T> }
        export interface Row { id: 1; age: 2 }
        export type Rows = Page<Row>;
        export interface A {
          a: Page<string>; b: Page<number[]>; c: Partial<Row>; d: Omit<Row, "id">
        }
        """,
    )
    assert reading.types["Page"] == "{first: string; next?: Page}"
    assert reading.types["Rows"] == "{first: Row; next?: Rows}"
    assert reading.types["A"] == "{a: Page; b: PageOfNumberList; c: PartialRow; d: RowWithoutId}"
    made_up = [name for name, each in reading.definitions.items() if each.synthetic]
    assert made_up == ["PageOfNumberList", "PartialRow", "RowWithoutId"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "export type J = 1 | L; interface L extends Array<J> {}",
            {"J": "1 | L", "L": "Array<J>"},
        ),
        ("export type J = 1 | Record<string, J>", {"J": "1 | {*: J}"}),
        (
            "export interface A { x: { y?: A['x'] } }",
            {"A": "{x: ANode}", "ANode": "{y?: ANode}"},
        ),
        (
            "type N<T> = N<T>[]; export interface A { n: N<1> }",
            {"A": "{n: NOf1}", "NOf1": "Array<NOf1>"},
        ),
        (
            "interface A { n?: A; a: 1 } interface B { n?: B } export type C = A & B",
            {"C": "{n?: C; a: 1}"},
        ),
        (
            "interface F<T> { t: T; f?: F<{ a: 1 }> } export type A = F<1>",
            {"A": "{t: 1; f?: FOfObject}", "FOfObject": "{t: {a: 1}; f?: FOfObject}"},
        ),
        ("export interface A { parent?: this }", {"A": "{parent?: A}"}),
    ],
)
def test_recursion_goes_through_links(tmp_path, source, expected):
    assert Reading(tmp_path, source).types == expected


def test_enum_members_follow_javascript(tmp_path):
    reading = Reading(
        tmp_path,
        """const BASE = 10;
        export enum A { X = BASE * 2, Y, Z = -7 % 4, W = 2 ** 3, V = A["X"] >>> 1, U = "ab".length }
        export enum A { Late = Y + 1 }
        export enum S { P = "p", Q = `${P}q`, "r-s" = P + 1 }
        export enum F { Top = 1 << 31, Wraps = 1 << 33, Rest = ~Top }""",
    )
    assert reading.types == {
        "A": "enum X=20, Y=21, Z=-3, W=8, V=10, U=2, Late=22",
        "S": "enum P=p, Q=pq, r-s=p1",
        "F": "enum Top=-2147483648, Wraps=2, Rest=2147483647",
    }
    assert [name for name, each in reading.definitions.items() if each.doc.has("bitset")] == ["F"]


def test_constants_with_json_values_are_kept(tmp_path):
    reading = Reading(
        tmp_path,
        """enum K { A = "a/b" }
        const base = { x: 1 };
        export const A: Record<string, unknown> = { ...base, base, [K.A]: [null, ...[true]] };
        export const B = Object.freeze({ n: -1.5, gone: undefined } satisfies object);
        export declare const C: { readonly A: 1 }, D: string;
        export namespace N { export const E = `v${1 + 1}`; const hidden = 1 }
        export const F = new Date(), G = () => 1, H = 1 / 0, I = { f() {} };
        export let J = 1;""",
    )
    assert reading.values == {
        "A": {"x": 1, "base": {"x": 1}, "a/b": [None, True]},
        "B": {"n": -1.5},
        "C": {"A": 1},
        "N.E": "v2",
    }


@pytest.mark.parametrize(
    "source",
    [
        "const T = { /** One. */ A: 1, B: 2 } as const; export type T = typeof T[keyof typeof T]",
        """export namespace T { /** One. */ export const A = 1; export const B = 2 }
        export type T = 1 | 2""",
        "/** One. */ const A = 1; declare const B: 2; export type T = typeof A | typeof B",
    ],
)
def test_literals_remember_their_constants(tmp_path, source):
    members = Reading(tmp_path, source).definitions["T"].shape.members
    assert [(each.name, each.doc.text) for each in members] == [("A", "One."), ("B", "")]
