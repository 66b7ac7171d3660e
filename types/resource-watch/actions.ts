import type { ActionType } from "../common/actions.js";
import type { ResourceChange } from "./state.js";

/**
 * Reports changes to watched resources. State is unaffected, so act on it as it arrives.
 *
 * @since 0.2.0
 */
export interface ResourceWatchChangedAction {
  type: ActionType.ResourceWatchChanged;
  /** A batch of at least one. */
  changes: { items: ResourceChange[] };
}

/** Any action that applies to {@link ResourceWatchState}. */
export type ResourceWatchAction = ResourceWatchChangedAction;
