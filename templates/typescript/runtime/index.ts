// What the generated codecs and tables import as `$`.

export type { Codec } from "./codec.js";
export * from "./shapes.js";
export * from "./unions.js";
