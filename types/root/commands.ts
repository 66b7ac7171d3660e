import type { BaseParams, PaginatedParams, PaginatedResult } from "../common/commands.js";
import type { URI } from "../common/state.js";
import type { SessionConfigSchema, SessionSummary } from "../session/state.js";

/**
 * Parameters of `listSessions`. The `root/session*` notifications keep the list current afterwards.
 */
export interface ListSessionsParams extends BaseParams, PaginatedParams {
  channel: "ahp-root://";
}

/** One page of sessions. */
export interface ListSessionsResult extends PaginatedResult {
  /** Normally ordered with the latest change first. */
  items: SessionSummary[];
}

/** The choices made so far for a session that does not exist yet. */
interface SessionDraftParams extends BaseParams {
  channel: "ahp-root://";
  /** The {@link AgentInfo.provider} that the session would use. */
  provider?: string;
  workingDirectory?: URI;
  /** The settings that the user has filled in so far. */
  config?: Record<string, unknown>;
}

/**
 * Parameters of `resolveSessionConfig`. Ask again after each choice, since one setting can reveal
 * others.
 */
export interface ResolveSessionConfigParams extends SessionDraftParams {}

/** The whole settings form as it now stands. */
export interface ResolveSessionConfigResult {
  schema: SessionConfigSchema;
  /** The user's values with defaults filled in, ready for {@link CreateSessionParams.config}. */
  values: Record<string, unknown>;
}

/**
 * Parameters of `sessionConfigCompletions`, for a setting marked
 * {@link SessionConfigPropertySchema.enumDynamic}.
 */
export interface SessionConfigCompletionsParams extends SessionDraftParams {
  /** The key of the setting. */
  property: string;
  /** What the user has typed. Without it the host suggests usual or recent values. */
  query?: string;
}

/** A value that a session setting could take. */
export interface SessionConfigValueItem {
  /** What goes into the config. */
  value: string;
  /** What the user sees. */
  label: string;
  description?: string;
}

/** The values that match a search. */
export interface SessionConfigCompletionsResult {
  items: SessionConfigValueItem[];
}
