export enum Level {
  /** The default. */
  Low = "low",
  High = "high",
}

export enum Access {
  Read = 1 << 0,
  Write = 1 << 1,
}

/** A note that starts at {@link Level.Low}. */
export interface Note {
  noteId: string;
  level?: Level;
  access: Access;
  /** Null clears it. */
  due?: string | null;
  at: [number, number];
  /** @deprecated Use {@link Note.noteId}. */
  class?: string;
  meta?: string;
  _meta?: Record<string, unknown>;
  /** @sensitive */
  secret?: string;
  parent?: Note;
}
