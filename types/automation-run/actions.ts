import type { ActionType } from "../common/actions.js";
import type { URI } from "../common/state.js";
import type { AutomationRunLifecycle } from "./state.js";

/**
 * Moves the run to another stage.
 *
 * @since 0.8.0
 */
export interface AutomationRunLifecycleChangedAction {
  type: ActionType.AutomationRunLifecycleChanged;
  lifecycle: AutomationRunLifecycle;
}

/**
 * Adds a session to the run, unless it is there already.
 *
 * @since 0.8.0
 */
export interface AutomationRunSessionSetAction {
  type: ActionType.AutomationRunSessionSet;
  session: URI;
}

/**
 * Takes a session out of the run. If it was the primary one, the run then has none.
 *
 * @since 0.8.0
 */
export interface AutomationRunSessionRemovedAction {
  type: ActionType.AutomationRunSessionRemoved;
  session: URI;
}

/**
 * Sets {@link AutomationRunState.primarySession}.
 *
 * @since 0.8.0
 */
export interface AutomationRunPrimarySessionChangedAction {
  type: ActionType.AutomationRunPrimarySessionChanged;
  /** Absent clears it. */
  primarySession?: URI;
}

/**
 * Asks the host to call off an unfinished run. State changes only when the host reports the
 * outcome, and the run may finish first.
 *
 * @since 0.8.0
 * @clientDispatchable
 */
export interface AutomationRunCancelRequestedAction {
  type: ActionType.AutomationRunCancelRequested;
}

/** Any action that applies to {@link AutomationRunState}. */
export type AutomationRunAction =
  | AutomationRunLifecycleChangedAction
  | AutomationRunSessionSetAction
  | AutomationRunSessionRemovedAction
  | AutomationRunPrimarySessionChangedAction
  | AutomationRunCancelRequestedAction;
