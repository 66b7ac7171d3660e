import type { CanvasEntry } from "../canvas/state.js";
import type { Changeset } from "../changeset/state.js";
import type { ChatSummary } from "../chat/state.js";
import type { ActionType } from "../common/actions.js";
import type { ErrorInfo, URI } from "../common/state.js";
import type { Customization, CustomizationEnablement } from "./customization.state.js";
import type { SessionInputRequest } from "./input.state.js";
import type { McpServerState } from "./mcp.state.js";
import type { SessionActiveClient, ToolDefinition } from "./state.js";

/**
 * The session has started and can take messages.
 *
 * @since 0.1.0
 */
export interface SessionReadyAction {
  type: ActionType.SessionReady;
}

/**
 * The session could not start.
 *
 * @since 0.1.0
 */
export interface SessionCreationFailedAction {
  type: ActionType.SessionCreationFailed;
  error: ErrorInfo;
}

/**
 * Adds a chat to {@link SessionState.chats}, replacing any with the same URI.
 *
 * @since 0.4.0
 */
export interface SessionChatAddedAction {
  type: ActionType.SessionChatAdded;
  summary: ChatSummary;
}

/**
 * Takes a chat out of {@link SessionState.chats}, if it is there.
 *
 * @since 0.4.0
 */
export interface SessionChatRemovedAction {
  type: ActionType.SessionChatRemoved;
  chat: URI;
}

/**
 * Changes part of a chat's summary. Does nothing if the chat is not listed.
 *
 * @since 0.4.0
 */
export interface SessionChatUpdatedAction {
  type: ActionType.SessionChatUpdated;
  chat: URI;
  /** Just the fields with new values. `resource` and `provider` are ignored. */
  changes: Partial<ChatSummary>;
}

/**
 * Rearranges {@link SessionState.chats}. Does nothing unless it names each of them exactly once.
 *
 * @since 1.0.0
 */
export interface SessionChatsReorderedAction {
  type: ActionType.SessionChatsReordered;
  chats: URI[];
}

/**
 * Sets {@link SessionState.defaultChat}.
 *
 * @since 0.4.0
 */
export interface SessionDefaultChatChangedAction {
  type: ActionType.SessionDefaultChatChanged;
  /** Absent clears it. */
  defaultChat?: URI;
}

/**
 * Renames the session.
 *
 * @since 0.1.0
 * @clientDispatchable
 */
export interface SessionTitleChangedAction {
  type: ActionType.SessionTitleChanged;
  title: string;
}

/**
 * Sets or clears {@link SessionStatus.IsRead}.
 *
 * @since 0.1.0
 * @clientDispatchable
 */
export interface SessionIsReadChangedAction {
  type: ActionType.SessionIsReadChanged;
  isRead: boolean;
}

/**
 * Sets or clears {@link SessionStatus.IsArchived}.
 *
 * @since 0.1.0
 * @clientDispatchable
 */
export interface SessionIsArchivedChangedAction {
  type: ActionType.SessionIsArchivedChanged;
  isArchived: boolean;
}

/**
 * Sets the phrase that says what the agent is busy with.
 *
 * @since 0.1.0
 */
export interface SessionActivityChangedAction {
  type: ActionType.SessionActivityChanged;
  /** Absent clears it. */
  activity: string | undefined;
}

/**
 * Replaces {@link SessionState.changesets}.
 *
 * @since 0.2.0
 */
export interface SessionChangesetsChangedAction {
  type: ActionType.SessionChangesetsChanged;
  /** Absent clears the list. */
  changesets: Changeset[] | undefined;
}

/**
 * Replaces {@link SessionState.serverTools}.
 *
 * @since 0.1.0
 */
export interface SessionServerToolsChangedAction {
  type: ActionType.SessionServerToolsChanged;
  tools: ToolDefinition[];
}

/**
 * Adds a client to {@link SessionState.activeClients}, or replaces its entry. A client sends it
 * again to change its tools.
 *
 * @since 0.5.0
 * @clientDispatchable
 */
export interface SessionActiveClientSetAction {
  type: ActionType.SessionActiveClientSet;
  activeClient: SessionActiveClient;
}

/**
 * Takes a client out of {@link SessionState.activeClients}. The host also does so when a client
 * goes away.
 *
 * @since 0.5.0
 * @clientDispatchable
 */
export interface SessionActiveClientRemovedAction {
  type: ActionType.SessionActiveClientRemoved;
  clientId: string;
}

/**
 * Adds a working directory, unless it is there already. Needs
 * {@link MultipleWorkingDirectoriesCapability}.
 *
 * @since 0.7.0
 * @clientDispatchable
 */
export interface SessionWorkingDirectorySetAction {
  type: ActionType.SessionWorkingDirectorySet;
  directory: URI;
}

/**
 * Removes a working directory, if it is there. The host may refuse to give up the first.
 *
 * @since 0.7.0
 * @clientDispatchable
 */
export interface SessionWorkingDirectoryRemovedAction {
  type: ActionType.SessionWorkingDirectoryRemoved;
  directory: URI;
}

/**
 * Swaps one working directory for another in a single step. Does nothing if `directory` is not
 * listed.
 *
 * @since 0.8.0
 * @clientDispatchable
 */
export interface SessionWorkingDirectoryReplacedAction {
  type: ActionType.SessionWorkingDirectoryReplaced;
  /** The directory to give up. */
  directory: URI;
  /** The one to use instead. If it is listed already, it keeps the earlier of the two places. */
  replacement: URI;
}

/**
 * Adds an entry to {@link SessionState.inputNeeded}, replacing any with the same id.
 *
 * @since 0.5.1
 */
export interface SessionInputNeededSetAction {
  type: ActionType.SessionInputNeededSet;
  request: SessionInputRequest;
}

/**
 * Takes a finished entry out of {@link SessionState.inputNeeded}.
 *
 * @since 0.5.1
 */
export interface SessionInputNeededRemovedAction {
  type: ActionType.SessionInputNeededRemoved;
  /** The id of the entry. */
  id: string;
}

/**
 * Replaces {@link SessionState.customizations}.
 *
 * @since 0.1.0
 */
export interface SessionCustomizationsChangedAction {
  type: ActionType.SessionCustomizationsChanged;
  customizations: Customization[];
}

/**
 * Turns a customization on or off. Does nothing if the id is unknown.
 *
 * @since 0.1.0
 * @clientDispatchable
 */
export interface SessionCustomizationToggledAction {
  type: ActionType.SessionCustomizationToggled;
  /** A customization at the top level or inside a container. */
  id: string;
  /** Every decision that should stand, narrowest first. Those left out are dropped. */
  enablement: CustomizationEnablement[];
}

/**
 * Adds a top-level customization, or replaces the one with its id, children and all.
 *
 * @since 0.1.0
 */
export interface SessionCustomizationUpdatedAction {
  type: ActionType.SessionCustomizationUpdated;
  customization: Customization;
}

/**
 * Removes a customization along with any children.
 *
 * @since 0.2.0
 */
export interface SessionCustomizationRemovedAction {
  type: ActionType.SessionCustomizationRemoved;
  /** A customization at the top level or inside a container. */
  id: string;
}

/**
 * Sets an MCP server's state and channel, and leaves the rest of its entry alone.
 *
 * @since 0.3.0
 */
export interface SessionMcpServerStateChangedAction {
  type: ActionType.SessionMcpServerStateChanged;
  /** The id of an {@link McpServerCustomization}. */
  id: string;
  state: McpServerState;
  /** The new {@link McpServerCustomization.channel}. Absent clears it. */
  channel?: URI;
}

/**
 * Asks the host to start or restart an MCP server, which shows as `starting` meanwhile.
 *
 * @since 0.5.2
 * @clientDispatchable
 */
export interface SessionMcpServerStartRequestedAction {
  type: ActionType.SessionMcpServerStartRequested;
  /** The id of an {@link McpServerCustomization}. */
  id: string;
}

/**
 * Asks the host to stop an MCP server, which shows as `stopped` at once.
 *
 * @since 0.5.2
 * @clientDispatchable
 */
export interface SessionMcpServerStopRequestedAction {
  type: ActionType.SessionMcpServerStopRequested;
  /** The id of an {@link McpServerCustomization}. */
  id: string;
}

/**
 * Lets messages go ahead while an MCP server is still starting, by clearing
 * {@link McpServerStartingState.blocking}. A host that disagrees sets it again.
 *
 * @since 1.0.0
 * @clientDispatchable
 */
export interface SessionMcpServerBackgroundRequestedAction {
  type: ActionType.SessionMcpServerBackgroundRequested;
  /** The id of an {@link McpServerCustomization}. */
  id: string;
}

/**
 * Changes settings that are marked {@link SessionConfigPropertySchema.sessionMutable}.
 *
 * @since 0.1.0
 * @clientDispatchable
 */
export interface SessionConfigChangedAction {
  type: ActionType.SessionConfigChanged;
  /** Values to merge into {@link SessionConfigState.values}. */
  config: Record<string, unknown>;
  /** True to discard the old values instead of merging. */
  replace?: boolean;
}

/**
 * Replaces the session's `_meta` outright.
 *
 * @since 0.1.0
 */
export interface SessionMetaChangedAction {
  type: ActionType.SessionMetaChanged;
  /** The new extension data. Absent clears it. */
  _meta: Record<string, unknown> | undefined;
}

/**
 * Adds an entry to {@link SessionState.canvases}. It replaces one with the same `resource` only if
 * its revision is higher.
 *
 * @since 0.10.0
 */
export interface SessionCanvasSetAction {
  type: ActionType.SessionCanvasSet;
  canvas: CanvasEntry;
}

/**
 * Takes an entry out of {@link SessionState.canvases}, whatever its revision.
 *
 * @since 0.10.0
 */
export interface SessionCanvasRemovedAction {
  type: ActionType.SessionCanvasRemoved;
  resource: URI;
}

/** Any action that applies to {@link SessionState}. */
export type SessionAction =
  | SessionReadyAction
  | SessionCreationFailedAction
  | SessionChatAddedAction
  | SessionChatRemovedAction
  | SessionChatUpdatedAction
  | SessionDefaultChatChangedAction
  | SessionTitleChangedAction
  | SessionIsReadChangedAction
  | SessionIsArchivedChangedAction
  | SessionActivityChangedAction
  | SessionChangesetsChangedAction
  | SessionServerToolsChangedAction
  | SessionActiveClientSetAction
  | SessionActiveClientRemovedAction
  | SessionWorkingDirectorySetAction
  | SessionWorkingDirectoryRemovedAction
  | SessionWorkingDirectoryReplacedAction
  | SessionInputNeededSetAction
  | SessionInputNeededRemovedAction
  | SessionCustomizationsChangedAction
  | SessionCustomizationToggledAction
  | SessionCustomizationUpdatedAction
  | SessionCustomizationRemovedAction
  | SessionMcpServerStateChangedAction
  | SessionMcpServerStartRequestedAction
  | SessionMcpServerStopRequestedAction
  | SessionConfigChangedAction
  | SessionMetaChangedAction
  | SessionCanvasSetAction
  | SessionCanvasRemovedAction
  | SessionChatsReorderedAction
  | SessionMcpServerBackgroundRequestedAction;
