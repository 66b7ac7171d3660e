import type { ActionType } from "../common/actions.js";
import type { URI } from "../common/state.js";
import type { TerminalClaim } from "./state.js";

/**
 * Appends output from the process to {@link TerminalState.content}.
 *
 * @since 0.1.0
 */
export interface TerminalDataAction {
  type: ActionType.TerminalData;
  /** The text, with its escape sequences. */
  data: string;
}

/**
 * Types into the terminal. State does not change: any echo comes back as
 * {@link TerminalDataAction}.
 *
 * @since 0.1.0
 * @clientDispatchable
 */
export interface TerminalInputAction {
  type: ActionType.TerminalInput;
  /** The keystrokes. */
  data: string;
}

/**
 * Changes the size of the terminal.
 *
 * @since 0.1.0
 * @clientDispatchable
 */
export interface TerminalResizedAction {
  type: ActionType.TerminalResized;
  /** Width, in characters. */
  cols: number;
  /** Height, in lines. */
  rows: number;
}

/**
 * Hands the terminal to a new holder. A client should hold it in order to pass it on.
 *
 * @since 0.1.0
 * @clientDispatchable
 */
export interface TerminalClaimedAction {
  type: ActionType.TerminalClaimed;
  claim: TerminalClaim;
}

/**
 * Renames the terminal.
 *
 * @since 0.1.0
 * @clientDispatchable
 */
export interface TerminalTitleChangedAction {
  type: ActionType.TerminalTitleChanged;
  title: string;
}

/**
 * The process has moved to another directory.
 *
 * @since 0.1.0
 */
export interface TerminalCwdChangedAction {
  type: ActionType.TerminalCwdChanged;
  cwd: URI;
}

/**
 * The process has ended.
 *
 * @since 0.1.0
 */
export interface TerminalExitedAction {
  type: ActionType.TerminalExited;
  /** Absent if it was killed before it could give one. */
  exitCode?: number;
}

/**
 * Empties {@link TerminalState.content}.
 *
 * @since 0.1.0
 * @clientDispatchable
 */
export interface TerminalClearedAction {
  type: ActionType.TerminalCleared;
}

/**
 * Turns on {@link TerminalState.supportsCommandDetection}, once the shell can report commands.
 *
 * @since 0.1.0
 */
export interface TerminalCommandDetectionAvailableAction {
  type: ActionType.TerminalCommandDetectionAvailable;
}

/**
 * Opens a {@link TerminalCommandPart}, which collects output until the command ends.
 *
 * @since 0.1.0
 */
export interface TerminalCommandExecutedAction {
  type: ActionType.TerminalCommandExecuted;
  /** Unique within the terminal. */
  commandId: string;
  commandLine: string;
  /** When it started, in milliseconds since the Unix epoch by the host's clock. */
  timestamp: number;
}

/**
 * Marks a {@link TerminalCommandPart} complete.
 *
 * @since 0.1.0
 */
export interface TerminalCommandFinishedAction {
  type: ActionType.TerminalCommandFinished;
  commandId: string;
  /** Absent if the shell gave none. */
  exitCode?: number;
  durationMs?: number;
}

/** Any action that applies to {@link TerminalState}. */
export type TerminalAction =
  | TerminalDataAction
  | TerminalInputAction
  | TerminalResizedAction
  | TerminalClaimedAction
  | TerminalTitleChangedAction
  | TerminalCwdChangedAction
  | TerminalExitedAction
  | TerminalClearedAction
  | TerminalCommandDetectionAvailableAction
  | TerminalCommandExecutedAction
  | TerminalCommandFinishedAction;
