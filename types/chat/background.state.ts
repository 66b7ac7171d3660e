import type { URI } from "../common/state.js";

/**
 * The tag of {@link BackgroundWork}.
 *
 * @nonexhaustive
 */
export enum BackgroundWorkKind {
  Shell = "shell",
  Subagent = "subagent",
}

/** What all background work has, also that of a kind not known here. */
interface BackgroundWorkBase {
  /** Opaque, and unique in the chat. */
  id: string;
  /** A name to show the user. */
  label: string;
  /** In ISO 8601. */
  startedAt: string;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/** A command that is still running, though the tool call that started it has ended. */
export interface BackgroundShellWork extends BackgroundWorkBase {
  kind: BackgroundWorkKind.Shell;
  /** Show it literally. */
  command: string;
  /** The channel with its output, if the host has one. */
  terminal?: URI;
}

/** Another agent, which the chat does not wait for. */
export interface BackgroundSubagentWork extends BackgroundWorkBase {
  kind: BackgroundWorkKind.Subagent;
  /** Where to follow what it does. */
  chat: URI;
}

/** Something that a chat has set going, and that can outlast the turn. */
export type BackgroundWork = BackgroundShellWork | BackgroundSubagentWork;
