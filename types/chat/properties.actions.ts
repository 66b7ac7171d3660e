import type { Changeset } from "../changeset/state.js";
import type { CanvasReference } from "../chat-canvas/state.js";
import type { ActionType } from "../common/actions.js";
import type { URI } from "../common/state.js";
import type { SessionConfigSchema } from "../session/state.js";
import type { BackgroundWork } from "./background.state.js";

/**
 * Sets or clears {@link SessionStatus.IsRead} on this chat alone. Its session has its own flag.
 *
 * @since 1.0.0
 * @clientDispatchable
 */
export interface ChatIsReadChangedAction {
  type: ActionType.ChatIsReadChanged;
  isRead: boolean;
}

/**
 * Sets or clears {@link SessionStatus.IsArchived} on this chat. For a default chat, use
 * {@link SessionIsArchivedChangedAction}.
 *
 * @since 1.0.0
 * @clientDispatchable
 */
export interface ChatIsArchivedChangedAction {
  type: ActionType.ChatIsArchivedChanged;
  isArchived: boolean;
}

/**
 * Sets {@link ChatState.movable}.
 *
 * @since 1.0.0
 */
export interface ChatMovableChangedAction {
  type: ActionType.ChatMovableChanged;
  movable: boolean;
}

/**
 * Adds an entry to {@link ChatState.backgroundWork}, replacing any with the same id.
 *
 * @since 1.0.0
 */
export interface ChatBackgroundWorkSetAction {
  type: ActionType.ChatBackgroundWorkSet;
  work: BackgroundWork;
}

/**
 * Takes an entry out of {@link ChatState.backgroundWork}, if it is there.
 *
 * @since 1.0.0
 */
export interface ChatBackgroundWorkRemovedAction {
  type: ActionType.ChatBackgroundWorkRemoved;
  id: string;
}

/**
 * Replaces {@link ChatState.changesets} outright.
 *
 * @since 1.0.0
 */
export interface ChatChangesetsChangedAction {
  type: ActionType.ChatChangesetsChanged;
  /** Absent clears it. */
  changesets: Changeset[] | undefined;
}

/**
 * Replaces {@link ChatState.canvases} outright.
 *
 * @since 1.0.0
 */
export interface ChatCanvasesChangedAction {
  type: ActionType.ChatCanvasesChanged;
  /** Absent clears it. */
  canvases: CanvasReference[] | undefined;
}

/**
 * Changes settings that are marked {@link SessionConfigPropertySchema.chatMutable}. It is in no
 * release yet, and is declared because newer hosts send it whichever version was agreed.
 *
 * @since 1.1.0
 * @clientDispatchable
 */
export interface ChatConfigChangedAction {
  type: ActionType.ChatConfigChanged;
  /** Values to merge into {@link ChatConfigState.values}. */
  config: Record<string, unknown>;
  /** True to discard the old values instead of merging. */
  replace?: boolean;
}

/**
 * The chat now belongs to another session. It is in no release yet, and is declared because newer
 * hosts send it whichever version was agreed.
 *
 * @since 1.1.0
 */
export interface ChatMovedAction {
  type: ActionType.ChatMoved;
  /** The new owner, which the chat's state does not record. */
  session: URI;
  /** The new {@link ChatState.provider}. Absent clears it. */
  provider?: string;
  /** The new {@link ChatConfigState.schema}. Absent clears it. */
  schema?: SessionConfigSchema;
}
