// Numbers that `JSON.parse` and `JSON.stringify` would change.

/**
 * Stands for a number such as `1.0` while text is checked, which is an integer but no enum value,
 * literal or bitset. No real value is mistaken for it, since none is an infinity.
 */
export const WHOLE_FLOAT: number = Infinity;

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
const SMALLEST_NORMAL = 2.2250738585072014e-308;
const INTEGER = /^-?\d+$/;
const END_OF_FLOAT = /\d(?:\.|[eE][+-]?)\d+\s*(?=[,\]}]|$)/g;

/**
 * A JSON number that no `number` can hold, such as `9007199254740993` or `1e-400`. `parse` gives
 * one in a place that has no type, and `stringify` writes it back digit for digit.
 */
export class ExactNumber {
  /** The number as it is written. */
  readonly text: string;
  /** Marks it in a way that `structuredClone` keeps, and that no JSON can imitate. */
  readonly exactNumber: bigint = 0n;

  constructor(text: string) {
    if (!NUMBER.test(text)) throw new SyntaxError("not a JSON number");
    this.text = text;
  }

  /** True for a `structuredClone` of one too, which `instanceof` is not. */
  static is(value: unknown): value is Pick<ExactNumber, "text"> {
    return isExactNumber(value);
  }

  toString(): string {
    return this.text;
  }

  /** For `JSON.stringify`, which can write it only where the engine has `JSON.rawJSON`. */
  toJSON(): unknown {
    const { rawJSON } = JSON as { rawJSON?: (text: string) => unknown };
    if (rawJSON) return rawJSON(this.text);
    throw new TypeError("JSON.stringify would round a number: use the codec's stringify");
  }
}

export function isExactNumber(value: unknown): value is ExactNumber {
  if (typeof value !== "object" || value === null) return false;
  const marked = value as Partial<ExactNumber>;
  return typeof marked.exactNumber === "bigint" && NUMBER.test(marked.text ?? "");
}

export function isPast53Bits(value: number): boolean {
  return Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

/** `JSON.stringify` writes the double `1e20` in full, which a peer reads as an exact integer. */
export function spellNumber(value: number): string {
  return isPast53Bits(value) ? value.toExponential() : String(value);
}

/** Whether the nearest double is written back as the same number. */
function fitsDouble(digits: string): boolean {
  const value = Number(digits);
  if (INTEGER.test(digits)) return !isPast53Bits(value);
  const shortest = String(value);
  if (shortest === digits) return true;
  return Number.isFinite(value) && scaled(shortest).join() === scaled(digits).join();
}

/** Whether it has no more digits than peers write a double with, and loses no fraction as one. */
export function isNearDouble({ text }: ExactNumber): boolean {
  const value = Math.abs(Number(text));
  if (INTEGER.test(text) || Number.isSafeInteger(value)) return false;
  return scaled(text)[0].length <= 17 && value >= SMALLEST_NORMAL && value < Infinity;
}

/** One spelling for each magnitude: its significant digits, and the place of the first. */
function scaled(digits: string): [digits: string, place: number] {
  const [mantissa = "", power = "0"] = digits.split(/[eE]/);
  const [whole = "", fraction = ""] = mantissa.replace("-", "").split(".");
  const all = whole + fraction;
  const first = all.search(/[1-9]/);
  if (first < 0) return ["0", 0];
  let end = all.length;
  while (all[end - 1] === "0") end--;
  return [all.slice(first, end), Number(power) + whole.length - first];
}

function isWholeFloat(digits: string): boolean {
  return !INTEGER.test(digits) && Number.isSafeInteger(Number(digits)) && fitsDouble(digits);
}

/**
 * Whether a text may have a number such as `1.0`, or a fraction that no double holds. What a string
 * holds can mislead it, which only costs time.
 */
export function mayHaveOddFloat(text: string): boolean {
  END_OF_FLOAT.lastIndex = 0;
  for (let match = END_OF_FLOAT.exec(text); match; match = END_OF_FLOAT.exec(text)) {
    let start = match.index;
    while (start > 0 && "0123456789.".includes(text.charAt(start - 1))) start--;
    const digits = text.slice(start, END_OF_FLOAT.lastIndex).trimEnd();
    const value = Number(digits);
    // A double holds any 15 digits, unless an exponent takes them out of its range.
    const isShort = digits.length <= 15 && value > 1e-300 && value < 1e300;
    if (Number.isInteger(value) || !(isShort || fitsDouble(digits))) return true;
  }
  return false;
}

/**
 * Looks again at the numbers of a text that `JSON.parse` read as `rounded`. Returns the exact
 * value, and one to check in its place, with `WHOLE_FLOAT` for each `1.0`.
 */
export function reread(text: string, rounded: unknown): [value: unknown, marked: unknown] {
  let isRounded = false;
  const markedText = replaceNumbers(text, (digits) => {
    isRounded ||= !fitsDouble(digits);
    return isWholeFloat(digits) ? "1e999" : digits;
  });
  const hasWholeFloat = markedText !== text;
  if (!isRounded) return [rounded, hasWholeFloat ? JSON.parse(markedText) : rounded];

  const exact = (digits: string) => (fitsDouble(digits) ? Number(digits) : new ExactNumber(digits));
  const value = parseWith(text, exact);
  if (!hasWholeFloat) return [value, value];
  return [value, parseWith(text, (digits) => (isWholeFloat(digits) ? WHOLE_FLOAT : exact(digits)))];
}

/** Not every engine shows a reviver the text, so each number goes through as its index in a list. */
function parseWith(text: string, convert: (digits: string) => unknown): unknown {
  const numbers: unknown[] = [];
  const indexed = replaceNumbers(text, (digits) => String(numbers.push(convert(digits)) - 1));
  return JSON.parse(indexed, (_, part) => (typeof part === "number" ? numbers[part] : part));
}

/** Replaces each number in valid JSON text. */
function replaceNumbers(text: string, replace: (digits: string) => string): string {
  const tokens = /"|-?\d[\d.eE+-]*/g;
  let result = "";
  let copied = 0;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    if (match[0] === '"') {
      let end = tokens.lastIndex;
      while (text[end] !== '"') end += text[end] === "\\" ? 2 : 1;
      tokens.lastIndex = end + 1;
    } else {
      result += text.slice(copied, match.index) + replace(match[0]);
      copied = tokens.lastIndex;
    }
  }
  return result + text.slice(copied);
}
