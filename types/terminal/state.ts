import type { URI } from "../common/state.js";

/**
 * A terminal on the host, with what it has printed.
 *
 * @channel ahp-terminal:
 */
export interface TerminalState {
  title: string;
  /** The directory that its process is in. */
  cwd?: URI;
  /** Width, in characters. */
  cols?: number;
  /** Height, in lines. */
  rows?: number;
  /** The output, oldest first. Joining the parts' text gives the raw stream. */
  content: TerminalContentPart[];
  lifecycle: TerminalLifecycleState;
  claim: TerminalClaim;
  /** True if output is split up by command. Go by this, not by whether `content` has such parts. */
  supportsCommandDetection?: boolean;
  /** False if the output is plain text, free of escape sequences. */
  isPty?: boolean;
}

/** A terminal as {@link RootState} lists it, without the output. */
export interface TerminalInfo {
  /** The terminal's channel. */
  resource: URI;
  title: string;
  claim: TerminalClaim;
  lifecycle: TerminalLifecycleState;
}

/**
 * The tag of {@link TerminalLifecycleState}.
 *
 * @exhaustive
 */
export enum TerminalLifecycleStatus {
  Running = "running",
  Exited = "exited",
}

/** The terminal's process is alive. */
export interface TerminalRunningLifecycleState {
  status: TerminalLifecycleStatus.Running;
}

/** The terminal's process has ended. */
export interface TerminalExitedLifecycleState {
  status: TerminalLifecycleStatus.Exited;
  /** Absent if none was reported. */
  exitCode?: number;
}

/** Whether a terminal's process is still going. */
export type TerminalLifecycleState = TerminalRunningLifecycleState | TerminalExitedLifecycleState;

/**
 * The tag of {@link TerminalClaim}.
 *
 * @exhaustive
 */
export enum TerminalClaimKind {
  Client = "client",
  Session = "session",
}

/** A client holds the terminal. */
export interface TerminalClientClaim {
  kind: TerminalClaimKind.Client;
  clientId: string;
}

/** An agent's session holds the terminal. */
export interface TerminalSessionClaim {
  kind: TerminalClaimKind.Session;
  session: URI;
  chat: URI;
  /** Present if it is held for one turn. */
  turnId?: string;
  /** Present if it is held for one tool call. */
  toolCallId?: string;
}

/** Who is in charge of a terminal. */
export type TerminalClaim = TerminalClientClaim | TerminalSessionClaim;

/** Output that belongs to no known command, such as a prompt. */
export interface TerminalUnclassifiedPart {
  type: "unclassified";
  /** The text, with its escape sequences. */
  value: string;
}

/** A command that ran in the terminal, with what it printed. */
export interface TerminalCommandPart {
  type: "command";
  /** The {@link TerminalCommandExecutedAction.commandId} that began it. */
  commandId: string;
  commandLine: string;
  /** Grows until the command ends. It has escape sequences, except those for shell integration. */
  output: string;
  /** When it started, in milliseconds since the Unix epoch. */
  timestamp: number;
  /** False while it is running. */
  isComplete: boolean;
  /** Absent while it is running, or if the shell gave none. */
  exitCode?: number;
  /** Absent while it is running. */
  durationMs?: number;
}

/** One stretch of a terminal's output. */
export type TerminalContentPart = TerminalUnclassifiedPart | TerminalCommandPart;
