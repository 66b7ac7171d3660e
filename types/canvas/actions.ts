import type { ActionType } from "../common/actions.js";
import type { Icon } from "../common/state.js";
import type { CanvasAvailabilityState, CanvasTrustState } from "./state.js";

/**
 * Replaces {@link CanvasState.availability} outright.
 *
 * @since 0.10.0
 */
export interface CanvasAvailabilityChangedAction {
  type: ActionType.CanvasAvailabilityChanged;
  availability: CanvasAvailabilityState;
  /** The canvas's new revision. Unless it is above the current one, the action does nothing. */
  revision: number;
}

/**
 * Replaces {@link CanvasState.trust} outright.
 *
 * @since 0.10.0
 */
export interface CanvasTrustChangedAction {
  type: ActionType.CanvasTrustChanged;
  trust: CanvasTrustState;
  /** The canvas's new revision. Unless it is above the current one, the action does nothing. */
  revision: number;
}

/**
 * A new run of the provider serves the canvas. Its availability stays as it is.
 *
 * @since 0.10.0
 */
export interface CanvasIncarnationChangedAction {
  type: ActionType.CanvasIncarnationChanged;
  incarnation: string;
  /** The canvas's new revision. Unless it is above the current one, the action does nothing. */
  revision: number;
}

/**
 * Renames the canvas.
 *
 * @since 0.10.0
 */
export interface CanvasTitleChangedAction {
  type: ActionType.CanvasTitleChanged;
  title: string;
  /** The canvas's new revision. Unless it is above the current one, the action does nothing. */
  revision: number;
}

/**
 * Sets or removes the canvas's icon.
 *
 * @since 0.10.0
 */
export interface CanvasIconChangedAction {
  type: ActionType.CanvasIconChanged;
  /** Null removes it. The key is never left out. */
  icon: Icon | null;
  /** The canvas's new revision. Unless it is above the current one, the action does nothing. */
  revision: number;
}

/** Any action that applies to {@link CanvasState}. */
export type CanvasAction =
  | CanvasAvailabilityChangedAction
  | CanvasTrustChangedAction
  | CanvasIncarnationChangedAction
  | CanvasTitleChangedAction
  | CanvasIconChangedAction;
