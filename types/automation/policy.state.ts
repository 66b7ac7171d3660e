import type { URI } from "../common/state.js";

/**
 * The tag of {@link AutomationDisableCondition}.
 *
 * @exhaustive
 */
export enum AutomationDisableConditionKind {
  AfterRuns = "afterRuns",
  AfterDate = "afterDate",
}

/** Met when {@link AutomationEntry.runCount} reaches a limit. */
export interface AutomationAfterRunsCondition {
  kind: AutomationDisableConditionKind.AfterRuns;
  /**
   * How many scheduled runs to allow.
   *
   * @integer
   * @minimum 1
   */
  max: number;
}

/** Met when a moment has passed. */
export interface AutomationAfterDateCondition {
  kind: AutomationDisableConditionKind.AfterDate;
  /** In ISO 8601. */
  date: string;
}

/** A reason for the host to turn {@link AutomationDefinition.enabled} off. */
export type AutomationDisableCondition =
  | AutomationAfterRunsCondition
  | AutomationAfterDateCondition;

/**
 * The tag of {@link AutomationTarget}.
 *
 * @nonexhaustive
 */
export enum AutomationTargetKind {
  NewSession = "newSession",
  PreviousSession = "previousSession",
  Chat = "chat",
}

/** Every run starts afresh. */
export interface AutomationNewSessionTarget {
  kind: AutomationTargetKind.NewSession;
}

/** A run queues its message where the last one worked, or starts afresh if that is gone. */
export interface AutomationPreviousSessionTarget {
  kind: AutomationTargetKind.PreviousSession;
}

/** A run queues its message in a given chat, and fails if that is gone. */
export interface AutomationChatTarget {
  kind: AutomationTargetKind.Chat;
  /** The chat's owner. The host fills it in, and keeps it current. */
  session: URI;
  chat: URI;
}

/** Where runs take place. {@link AutomationCapabilities.targets} says which kinds a host has. */
export type AutomationTarget =
  | AutomationNewSessionTarget
  | AutomationPreviousSessionTarget
  | AutomationChatTarget;
