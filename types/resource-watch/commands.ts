import type { BaseParams } from "../common/commands.js";
import type { URI } from "../common/state.js";

/** Parameters of `createResourceWatch`. */
export interface CreateResourceWatchParams extends BaseParams {
  channel: "ahp-root://";
  /** The file or directory to watch. */
  uri: URI;
  /** True to go deeper than the children of `uri`. */
  recursive?: boolean;
  /** Globs or paths under `uri` to keep quiet about. */
  excludes?: { items: string[] };
  /** The only globs or paths under `uri` to report. Absent means all. */
  includes?: { items: string[] };
}

/** A new watch, which lasts until its last subscriber leaves. */
export interface CreateResourceWatchResult {
  /** Subscribe to this to get the events. */
  channel: URI;
}
