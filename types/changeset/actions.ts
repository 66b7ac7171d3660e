import type { ActionType } from "../common/actions.js";
import type { ErrorInfo } from "../common/state.js";
import type {
  ChangesetFile,
  ChangesetOperation,
  ChangesetOperationStatus,
  ChangesetStatus,
} from "./state.js";

/**
 * Sets {@link ChangesetState.status}.
 *
 * @since 0.2.0
 */
export interface ChangesetStatusChangedAction {
  type: ActionType.ChangesetStatusChanged;
  status: ChangesetStatus;
  /** Given only with the status `error`. */
  error?: ErrorInfo;
}

/**
 * Adds a file, replacing any with the same id.
 *
 * @since 0.2.0
 */
export interface ChangesetFileSetAction {
  type: ActionType.ChangesetFileSet;
  file: ChangesetFile;
}

/**
 * Takes a file out of the changeset.
 *
 * @since 0.2.0
 */
export interface ChangesetFileRemovedAction {
  type: ActionType.ChangesetFileRemoved;
  fileId: string;
}

/**
 * Ticks files off as reviewed, or unticks them. Needs {@link ChangesetCapabilities.review}.
 *
 * @since 0.6.0
 * @clientDispatchable
 */
export interface ChangesetFilesReviewChangedAction {
  type: ActionType.ChangesetFilesReviewChanged;
  /** The ids of the files. Unknown ones are skipped. */
  files: string[];
  reviewed: boolean;
}

/**
 * Replaces all of the files at once.
 *
 * @since 0.4.0
 */
export interface ChangesetContentChangedAction {
  type: ActionType.ChangesetContentChanged;
  files: ChangesetFile[];
  /** Absent keeps the operations as they are. */
  operations?: ChangesetOperation[];
}

/**
 * Replaces {@link ChangesetState.operations}.
 *
 * @since 0.2.0
 */
export interface ChangesetOperationsChangedAction {
  type: ActionType.ChangesetOperationsChanged;
  /** Absent clears the list. */
  operations: ChangesetOperation[] | undefined;
}

/**
 * Sets the status of one operation. Does nothing if the id is unknown.
 *
 * @since 0.3.0
 */
export interface ChangesetOperationStatusChangedAction {
  type: ActionType.ChangesetOperationStatusChanged;
  operationId: string;
  status: ChangesetOperationStatus;
  /** Given only with the status `error`. */
  error?: ErrorInfo;
}

/**
 * Removes every file, before the changeset is either rebuilt or closed.
 *
 * @since 0.2.0
 */
export interface ChangesetClearedAction {
  type: ActionType.ChangesetCleared;
}

/** Any action that applies to {@link ChangesetState}. */
export type ChangesetAction =
  | ChangesetStatusChangedAction
  | ChangesetFileSetAction
  | ChangesetFileRemovedAction
  | ChangesetFilesReviewChangedAction
  | ChangesetContentChangedAction
  | ChangesetOperationsChangedAction
  | ChangesetOperationStatusChangedAction
  | ChangesetClearedAction;
