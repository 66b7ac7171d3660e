import type { Message } from "../chat/message.state.js";
import type { ActionType } from "../common/actions.js";
import type { URI } from "../common/state.js";
import type { AutomationDisableCondition, AutomationTarget } from "./policy.state.js";
import type {
  AutomationDefinition,
  AutomationEntry,
  AutomationSessionTemplate,
  AutomationTrigger,
} from "./state.js";

/**
 * Edits to an {@link AutomationDefinition}. A field that is given replaces the old value whole; the
 * others stay.
 */
export interface AutomationDefinitionPatch {
  title?: string;
  message?: Message;
  session?: AutomationSessionTemplate;
  enabled?: boolean;
  triggers?: AutomationTrigger[];
  /** Replaces all of the definition's extension data. */
  _meta?: Record<string, unknown>;
  /** An empty list removes them all, but does not switch the automation back on. */
  disableConditions?: AutomationDisableCondition[];
  target?: AutomationTarget;
}

/**
 * Asks for a new automation. State changes only when the host follows with
 * {@link AutomationSetAction}.
 *
 * @since 0.8.0
 * @clientDispatchable
 */
export interface AutomationCreateRequestedAction {
  type: ActionType.AutomationCreateRequested;
  /** An unused `ahp-automation:` URI of the client's choosing. */
  resource: URI;
  definition: AutomationDefinition;
}

/**
 * Asks to edit an automation. State changes only when the host follows with
 * {@link AutomationSetAction}.
 *
 * @since 0.8.0
 * @clientDispatchable
 */
export interface AutomationUpdateRequestedAction {
  type: ActionType.AutomationUpdateRequested;
  /** The automation to edit. */
  resource: URI;
  changes: AutomationDefinitionPatch;
}

/**
 * Adds an automation, replacing any with the same URI.
 *
 * @since 0.8.0
 */
export interface AutomationSetAction {
  type: ActionType.AutomationSet;
  automation: AutomationEntry;
}

/**
 * Deletes an automation for good. A client needs {@link AutomationOperation.Remove} to send it.
 *
 * @since 0.8.0
 * @clientDispatchable
 */
export interface AutomationRemovedAction {
  type: ActionType.AutomationRemoved;
  /** The automation to delete. */
  resource: URI;
}

/** Any action that applies to {@link AutomationState}. */
export type AutomationAction =
  | AutomationCreateRequestedAction
  | AutomationUpdateRequestedAction
  | AutomationSetAction
  | AutomationRemovedAction;
