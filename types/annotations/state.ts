import type { StringOrMarkdown, TextRange, URI } from "../common/state.js";

/**
 * The comment threads on a session's files.
 *
 * @channel ahp-session:/{id}/annotations
 */
export interface AnnotationsState {
  annotations: Annotation[];
}

/** Counts of a session's annotations, enough for a badge. */
export interface AnnotationsSummary {
  /** The annotations channel. */
  resource: URI;
  /** How many threads there are. */
  annotationCount: number;
  /** How many comments there are in all. */
  entryCount: number;
}

/** What produced the version of the file that an annotation is about. */
export interface AnnotationOrigin {
  session: URI;
  chat?: URI;
  /** A turn of `chat`. */
  turnId?: string;
}

/** A thread of comments on a file, or on part of one. */
export interface Annotation {
  /** Chosen by the client that starts the thread. Unique in the channel. */
  id: string;
  origin: AnnotationOrigin;
  /** The file. */
  resource: URI;
  /** Absent means the whole file. */
  range?: TextRange;
  /** True once the matter is closed. A thread starts unresolved. */
  resolved: boolean;
  /** The comments, oldest first. Never empty. */
  entries: AnnotationEntry[];
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/** One comment in an {@link Annotation}. */
export interface AnnotationEntry {
  /** Chosen by the client that writes it. Unique in the thread. */
  id: string;
  text: StringOrMarkdown;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}
