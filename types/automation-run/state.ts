import type { ErrorInfo, URI, UsageInfo } from "../common/state.js";

/**
 * One run of an automation. The work itself is in the sessions that it lists.
 *
 * @channel ahp-automation-run:
 */
export interface AutomationRunState {
  /** The run's channel. */
  resource: URI;
  /** The {@link AutomationEntry.resource} that it is a run of. */
  automation: URI;
  origin: AutomationRunOrigin;
  lifecycle: AutomationRunLifecycle;
  /** In order, without repeats. Retries and parallel workers each have their own. */
  sessions: URI[];
  /** Which of `sessions` to show first. */
  primarySession?: URI;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/** A run as its automation's history lists it. */
export interface AutomationRunSummary {
  /** The run's channel. */
  resource: URI;
  /** The {@link AutomationEntry.resource} that it is a run of. */
  automation: URI;
  origin: AutomationRunOrigin;
  lifecycle: AutomationRunLifecycle;
  /** The session to show first. */
  primarySession?: URI;
  /** The length of {@link AutomationRunState.sessions}. */
  sessionCount: number;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/**
 * The tag of {@link AutomationRunOrigin}.
 *
 * @exhaustive
 */
export enum AutomationRunOriginKind {
  Manual = "manual",
  Trigger = "trigger",
}

/** A client started the run with `runAutomation`. */
export interface AutomationManualRunOrigin {
  kind: AutomationRunOriginKind.Manual;
}

/** A trigger started the run. */
export interface AutomationTriggeredRunOrigin {
  kind: AutomationRunOriginKind.Trigger;
  /** The id of the {@link AutomationTrigger}. */
  triggerId: string;
  /** For a schedule, the time that the run was due, in ISO 8601. */
  scheduledFor?: string;
  /** True if the run makes up for times that were missed. */
  catchUp?: boolean;
  /** For an event, the host's account of it. It holds no secrets. */
  event?: Record<string, unknown>;
}

/** What started a run. It never changes. */
export type AutomationRunOrigin = AutomationManualRunOrigin | AutomationTriggeredRunOrigin;

/**
 * The tag of {@link AutomationRunLifecycle}. The last three are final.
 *
 * @exhaustive
 */
export enum AutomationRunStatus {
  Pending = "pending",
  Running = "running",
  Completed = "completed",
  Failed = "failed",
  Cancelled = "cancelled",
}

/** What a run has at every stage. */
interface AutomationRunLifecycleBase {
  /** When the run was recorded, in ISO 8601. */
  createdAt: string;
}

/** The run is on record, and has yet to start. */
export interface AutomationPendingRunLifecycle extends AutomationRunLifecycleBase {
  status: AutomationRunStatus.Pending;
}

/** The run is under way, which includes waiting for input in one of its sessions. */
export interface AutomationRunningRunLifecycle extends AutomationRunLifecycleBase {
  status: AutomationRunStatus.Running;
  /** In ISO 8601. */
  startedAt: string;
}

/** The run succeeded. */
export interface AutomationCompletedRunLifecycle extends AutomationRunLifecycleBase {
  status: AutomationRunStatus.Completed;
  /** In ISO 8601. */
  startedAt: string;
  /** In ISO 8601. */
  completedAt: string;
  /** The total for all of its sessions. */
  usage?: UsageInfo;
}

/** The run failed. */
export interface AutomationFailedRunLifecycle extends AutomationRunLifecycleBase {
  status: AutomationRunStatus.Failed;
  /** In ISO 8601. Absent if it failed while being set up. */
  startedAt?: string;
  /** When it failed, in ISO 8601. */
  completedAt: string;
  error: ErrorInfo;
}

/** The run was called off. */
export interface AutomationCancelledRunLifecycle extends AutomationRunLifecycleBase {
  status: AutomationRunStatus.Cancelled;
  /** In ISO 8601. Absent if it never started. */
  startedAt?: string;
  /** When it stopped, in ISO 8601. */
  completedAt: string;
}

/** The stage that a run has reached, and when. */
export type AutomationRunLifecycle =
  | AutomationPendingRunLifecycle
  | AutomationRunningRunLifecycle
  | AutomationCompletedRunLifecycle
  | AutomationFailedRunLifecycle
  | AutomationCancelledRunLifecycle;
