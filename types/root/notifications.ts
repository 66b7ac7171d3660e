import type { URI } from "../common/state.js";
import type { SessionSummary } from "../session/state.js";

/** Parameters of `root/sessionAdded`. */
export interface SessionAddedParams {
  /** The root channel. */
  channel: URI;
  summary: SessionSummary;
}

/** Parameters of `root/sessionRemoved`. */
export interface SessionRemovedParams {
  /** The root channel. */
  channel: URI;
  session: URI;
}

/**
 * Parameters of `root/sessionSummaryChanged`. It is not replayed, so list the sessions again after
 * a reconnect.
 */
export interface SessionSummaryChangedParams {
  /** The root channel. */
  channel: URI;
  session: URI;
  /** Just the fields with new values. `resource`, `provider` and `createdAt` never change. */
  changes: Partial<SessionSummary>;
}

/** Parameters of `root/progress`. The last report for a token has `progress` equal to `total`. */
export interface ProgressParams {
  /** The root channel. */
  channel: URI;
  /** The token from the request, such as {@link CreateSessionParams.progressToken}. */
  progressToken: string;
  /** Work done, in whatever unit suits the task. It never goes down. */
  progress: number;
  /** All the work there is, in the same unit. Absent while unknown. */
  total?: number;
  /** Text for clients that have no wording of their own for the task. */
  message?: string;
}
