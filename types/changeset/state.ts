import type { ErrorInfo, FileEdit, StringOrMarkdown } from "../common/state.js";

/** A view of file changes that a session or chat offers. Its content is a {@link ChangesetState}. */
export interface Changeset {
  label: string;
  /**
   * An RFC 6570 template for the channel to subscribe to. It has no variables, or `{turnId}`, or
   * both `{originalTurnId}` and `{modifiedTurnId}`.
   */
  uriTemplate: string;
  description?: string;
  /** What is compared: `session`, `branch`, `uncommitted`, `turn`, `compare-turns` or another. */
  changeKind: string;
  capabilities?: ChangesetCapabilities;
}

/** Optional features of a changeset. `{}` declares one; leaving the field out declines it. */
export interface ChangesetCapabilities {
  /** Files can be ticked off with {@link ChangesetFilesReviewChangedAction}. */
  review?: Record<string, never>;
}

/**
 * Whether a changeset's files can be relied on yet.
 *
 * @nonexhaustive
 */
export enum ChangesetStatus {
  /** The host is still working them out. */
  Computing = "computing",
  /** They are complete and current. */
  Ready = "ready",
  /** The host could not work them out. */
  Error = "error",
  /** The host is working them out again. Until then they are the last complete result. */
  Recomputing = "recomputing",
}

/**
 * A set of changed files and what can be done with them. The host chooses its URI, so always take
 * that from {@link Changeset.uriTemplate}.
 *
 * @channel ahp-session:/{id}/changeset/{view}
 */
export interface ChangesetState {
  status: ChangesetStatus;
  /** Present exactly when `status` is `error`. */
  error?: ErrorInfo;
  files: ChangesetFile[];
  operations?: ChangesetOperation[];
}

/** One changed file in a changeset. */
export interface ChangesetFile {
  /** Unique in the changeset; usually the file's URI. */
  id: string;
  edit: FileEdit;
  /** True once someone has ticked it off. A later edit clears it only if the host says so. */
  reviewed?: boolean;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
  /** An opaque marker for this version of the change, to quote in an operation's target. */
  nonce?: string;
  /** A hint only. Absent means that no bit is set. */
  status?: ChangesetFileStatus;
}

/**
 * What is happening to a {@link ChangesetFile}. Test bits with `&`.
 *
 * @bitset
 * @nonexhaustive
 */
export enum ChangesetFileStatus {
  /** Something is writing to it. */
  Editing = 1 << 0,
}

/**
 * Whether a {@link ChangesetOperation} can be run just now.
 *
 * @nonexhaustive
 */
export enum ChangesetOperationStatus {
  /** It is available. */
  Idle = "idle",
  /** It is under way. */
  Running = "running",
  /** Its last run failed. */
  Error = "error",
  /** It is not available. */
  Disabled = "disabled",
}

/**
 * What a {@link ChangesetOperation} can be applied to.
 *
 * @nonexhaustive
 */
export enum ChangesetOperationScope {
  /** All of the files. */
  Changeset = "changeset",
  /** One file. */
  Resource = "resource",
  /** Some lines of one file. */
  Range = "range",
}

/** Something the host can do with changes, such as staging or reverting them. */
export interface ChangesetOperation {
  /** The value for {@link InvokeChangesetOperationParams.operationId}. */
  id: string;
  /** The text of its button or menu item. */
  label: string;
  description?: string;
  scopes: ChangesetOperationScope[];
  /** Marks the operation as destructive. The user must agree to this text before it is run. */
  confirmation?: StringOrMarkdown;
  /** The name of a generic icon, such as `trash`. */
  icon?: string;
  /** Operations that share this belong together in a menu. */
  group?: string;
  status: ChangesetOperationStatus;
  /** Present exactly when `status` is `error`. */
  error?: ErrorInfo;
}
