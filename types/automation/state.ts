import type { AutomationRunSummary } from "../automation-run/state.js";
import type { Message } from "../chat/message.state.js";
import type { ConfigSchema, URI } from "../common/state.js";
import type { ModelSelection } from "../root/state.js";
import type {
  ClientPluginCustomization,
  PluginCustomization,
} from "../session/customization.state.js";
import type { AgentSelection } from "../session/state.js";
import type { AutomationDisableCondition, AutomationTarget } from "./policy.state.js";

/**
 * Every automation that the client is allowed to see.
 *
 * @channel ahp-automations://
 */
export interface AutomationState {
  entries: AutomationEntry[];
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/** A saved task that the host runs by itself, with its recent runs. */
export interface AutomationEntry {
  /** The `ahp-automation:` URI that identifies it. */
  resource: URI;
  definition: AutomationDefinition;
  /** When a schedule is next due, in ISO 8601. In the past if a catch-up is owed. */
  nextRunAt?: string;
  /** Newest first. */
  runs: AutomationRunSummary[];
  /** Present if older runs exist. Give it to `fetchAutomationRuns` to load them. */
  runsNextCursor?: string;
  /** What a client may do with it at the moment. */
  operations: AutomationOperation[];
  /** In ISO 8601. */
  createdAt: string;
  /** When `definition` last changed, in ISO 8601. */
  modifiedAt: string;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
  /**
   * Scheduled runs so far towards an {@link AutomationAfterRunsCondition}; absent without one. It
   * starts again from 0 when the automation is switched back on.
   */
  runCount?: number;
  /** The host's copies of {@link AutomationSessionTemplate.customizations}, under the same ids. */
  customizations?: PluginCustomization[];
}

/**
 * Something that a client may be allowed to do with an automation.
 *
 * @nonexhaustive
 */
export enum AutomationOperation {
  /** Edit it with {@link AutomationUpdateRequestedAction}. */
  Update = "update",
  /** Delete it with {@link AutomationRemovedAction}. */
  Remove = "remove",
  /** Start it with `runAutomation`. */
  Run = "run",
}

/** The part of an automation that a client writes: what to do, where and when. */
export interface AutomationDefinition {
  title: string;
  /** Opens each run's session. Its origin must be `automation`. */
  message: Message;
  session: AutomationSessionTemplate;
  /** False silences the triggers. It can still be run by hand. */
  enabled: boolean;
  /** Empty if it is only ever run by hand. */
  triggers: AutomationTrigger[];
  /** Extension data. An editor must carry over the keys it does not know. */
  _meta?: Record<string, unknown>;
  /** At most one of each kind. Any one that is met is enough. */
  disableConditions?: AutomationDisableCondition[];
  /** Absent means a new session for each run. */
  target?: AutomationTarget;
}

/** How to set up the session for each run. It holds no credentials or permissions. */
export interface AutomationSessionTemplate {
  /** An {@link AgentInfo.provider}. Absent means the host's default. */
  provider?: string;
  model?: ModelSelection;
  agent?: AgentSelection;
  /** Absent for a session with no workspace. */
  workingDirectories?: URI[];
  /** Settings, as in {@link CreateSessionParams.config}. */
  config?: Record<string, unknown>;
  /**
   * Plugins for those sessions. The host copies them when the definition is saved, since the client
   * may be away at the time of a run. Needs {@link AutomationCapabilities.customizations}.
   */
  customizations?: ClientPluginCustomization[];
}

/** Recurring times, as a cron expression in a time zone. */
export interface AutomationSchedule {
  /**
   * Five fields: minute, hour, day of month, month, day of week. Each takes `*`, values, ranges,
   * lists and steps; there are no seconds or macros. If both day fields are restricted, either may
   * match.
   */
  expression: string;
  /** An IANA name, such as `Asia/Tokyo`. */
  timeZone: string;
}

/**
 * What to do about scheduled times that passed while the host could not run anything.
 *
 * @nonexhaustive
 */
export enum AutomationMisfirePolicy {
  /** Let them go. */
  Skip = "skip",
  /** Make up for all of them with a single run. */
  RunOnce = "runOnce",
}

/**
 * The tag of {@link AutomationTrigger}.
 *
 * @exhaustive
 */
export enum AutomationTriggerKind {
  Schedule = "schedule",
  Event = "event",
  OneTime = "oneTime",
}

/** Starts a run at set times. */
export interface AutomationScheduleTrigger {
  /** Unique in the definition. Runs record it as {@link AutomationTriggeredRunOrigin.triggerId}. */
  id: string;
  kind: AutomationTriggerKind.Schedule;
  schedule: AutomationSchedule;
  /** Absent means `runOnce`. */
  misfirePolicy?: AutomationMisfirePolicy;
}

/** Starts a run when something happens that the host can observe. */
export interface AutomationEventTrigger {
  /** Unique in the definition. Runs record it as {@link AutomationTriggeredRunOrigin.triggerId}. */
  id: string;
  kind: AutomationTriggerKind.Event;
  /** An {@link AutomationTriggerDefinition.type}. */
  type: string;
  /** The name of that type, as the host words it. */
  title: string;
  description?: string;
  /** The events that fire it. Only their ids matter; the rest is for display. */
  events: AutomationTriggerEventDefinition[];
  /**
   * Values for {@link AutomationTriggerDefinition.configSchema}. An editor must carry over the keys
   * it does not know.
   */
  config?: Record<string, unknown>;
}

/** Starts a single run. Needs {@link AutomationCapabilities.oneTime}. */
export interface AutomationOneTimeTrigger {
  /** Unique in the definition. Runs record it as {@link AutomationTriggeredRunOrigin.triggerId}. */
  id: string;
  kind: AutomationTriggerKind.OneTime;
  /** In ISO 8601. */
  runAt: string;
  /** Absent means `runOnce`. */
  misfirePolicy?: AutomationMisfirePolicy;
}

/** Something that starts an automation without a user's help. */
export type AutomationTrigger =
  | AutomationScheduleTrigger
  | AutomationEventTrigger
  | AutomationOneTimeTrigger;

/** An event that a trigger can listen for. */
export interface AutomationTriggerEventDefinition {
  id: string;
  title: string;
  description?: string;
}

/** A source of events that the host offers for an {@link AutomationEventTrigger}. */
export interface AutomationTriggerDefinition {
  /** The id to give as {@link AutomationEventTrigger.type}. */
  type: string;
  title: string;
  description?: string;
  /** The events to choose from. */
  events: AutomationTriggerEventDefinition[];
  /** The options that {@link AutomationEventTrigger.config} may set. */
  configSchema?: ConfigSchema;
}
