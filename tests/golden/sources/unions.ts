export interface Circle { kind: "circle"; radius: number }
export interface Square { kind: "square"; side: number }

/** Told apart by a tag. */
export type Shape = Circle | Square;

/** Told apart by the type of the JSON value. */
export type Label = string | { markdown: string };

/** Told apart by the best fit. */
export type Place = { path: string } | { path: string; line: number };

export type Forest = Forest[];
