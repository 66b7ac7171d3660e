import type { URI } from "../common/state.js";

/**
 * What a watch covers. It never changes: the events themselves are not kept.
 *
 * @channel ahp-resource-watch:
 */
export interface ResourceWatchState {
  /** The file or directory being watched. */
  root: URI;
  /** False if the watch goes no deeper than the children of `root`. */
  recursive: boolean;
  /** Globs or paths under `root` to keep quiet about. */
  excludes?: { items: string[] };
  /** The only globs or paths under `root` to report. Absent means all. */
  includes?: { items: string[] };
}

/**
 * What happened to a watched resource.
 *
 * @exhaustive
 */
export enum ResourceChangeType {
  Added = "added",
  Updated = "updated",
  Deleted = "deleted",
}

/** One event from a watch. */
export interface ResourceChange {
  uri: URI;
  type: ResourceChangeType;
}
