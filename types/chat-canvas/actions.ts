import type { ActionType } from "../common/actions.js";
import type { ChatCanvasState } from "./state.js";

/**
 * Replaces the whole {@link ChatCanvasState}.
 *
 * @since 1.0.0
 */
export interface CanvasStateChangedAction {
  type: ActionType.CanvasStateChanged;
  canvas: ChatCanvasState;
}

/** Any action that applies to {@link ChatCanvasState}. Upstream calls this `CanvasAction`. */
export type ChatCanvasAction = CanvasStateChangedAction;
