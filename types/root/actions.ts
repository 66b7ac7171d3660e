import type { ActionType } from "../common/actions.js";
import type { TerminalInfo } from "../terminal/state.js";
import type { AgentInfo } from "./state.js";

/**
 * Replaces {@link RootState.agents}.
 *
 * @since 0.1.0
 */
export interface RootAgentsChangedAction {
  type: ActionType.RootAgentsChanged;
  agents: AgentInfo[];
}

/**
 * Sets {@link RootState.activeSessions}.
 *
 * @since 0.1.0
 */
export interface RootActiveSessionsChangedAction {
  type: ActionType.RootActiveSessionsChanged;
  activeSessions: number;
}

/**
 * Replaces {@link RootState.terminals}.
 *
 * @since 0.1.0
 */
export interface RootTerminalsChangedAction {
  type: ActionType.RootTerminalsChanged;
  terminals: TerminalInfo[];
}

/**
 * Changes the host's settings.
 *
 * @since 0.1.0
 * @clientDispatchable
 */
export interface RootConfigChangedAction {
  type: ActionType.RootConfigChanged;
  /** Values to merge into {@link RootConfigState.values}. */
  config: Record<string, unknown>;
  /** True to discard the old values instead of merging. */
  replace?: boolean;
}

/** Any action that applies to {@link RootState}. */
export type RootAction =
  | RootAgentsChangedAction
  | RootActiveSessionsChangedAction
  | RootTerminalsChangedAction
  | RootConfigChangedAction;
