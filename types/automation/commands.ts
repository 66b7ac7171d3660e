import type { BaseParams } from "../common/commands.js";
import type { URI } from "../common/state.js";
import type { AutomationTriggerDefinition } from "./state.js";

/**
 * Parameters of `listAutomationTriggerDefinitions`. What is on offer can depend on the session that
 * the automation would use.
 */
export interface ListAutomationTriggerDefinitionsParams extends BaseParams {
  channel: "ahp-root://";
  /** An {@link AgentInfo.provider}. Absent means the host's default. */
  provider?: string;
  workingDirectories?: URI[];
  /** The intended {@link AutomationSessionTemplate.config}. */
  sessionConfig?: Record<string, unknown>;
}

/** The event sources on offer. Schedules are not among them. */
export interface ListAutomationTriggerDefinitionsResult {
  items: AutomationTriggerDefinition[];
}

/** Parameters of `runAutomation`, which works on a disabled automation too. */
export interface RunAutomationParams extends BaseParams {
  channel: "ahp-automations://";
  automation: URI;
  /** Makes retries safe: the same id gives back the same run instead of starting another. */
  requestId: string;
}

/** The run that the request started, now or on an earlier try. */
export interface RunAutomationResult {
  /** The run's channel. */
  resource: URI;
}

/** Parameters of `fetchAutomationRuns`. */
export interface FetchAutomationRunsParams extends BaseParams {
  channel: "ahp-automations://";
  automation: URI;
  /**
   * The entry's {@link AutomationEntry.runsNextCursor}. Absent asks for the page after the
   * snapshot's.
   */
  cursor?: string;
}

/** The request was accepted. The runs come in an {@link AutomationSetAction}. */
export interface FetchAutomationRunsResult {}
