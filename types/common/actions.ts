import type { AnnotationsAction } from "../annotations/actions.js";
import type { AutomationRunAction } from "../automation-run/actions.js";
import type { AutomationAction } from "../automation/actions.js";
import type { CanvasAction } from "../canvas/actions.js";
import type { ChangesetAction } from "../changeset/actions.js";
import type { ChatCanvasAction } from "../chat-canvas/actions.js";
import type { ChatAction } from "../chat/actions.js";
import type { ResourceWatchAction } from "../resource-watch/actions.js";
import type { RootAction } from "../root/actions.js";
import type { SessionAction } from "../session/actions.js";
import type { TerminalAction } from "../terminal/actions.js";
import type { URI } from "./state.js";

/**
 * The `type` tag of every action. The part before the slash names the channel.
 *
 * @nonexhaustive
 */
export enum ActionType {
  RootAgentsChanged = "root/agentsChanged",
  RootActiveSessionsChanged = "root/activeSessionsChanged",
  RootTerminalsChanged = "root/terminalsChanged",
  RootConfigChanged = "root/configChanged",

  SessionReady = "session/ready",
  SessionCreationFailed = "session/creationFailed",
  SessionChatAdded = "session/chatAdded",
  SessionChatRemoved = "session/chatRemoved",
  SessionChatUpdated = "session/chatUpdated",
  SessionDefaultChatChanged = "session/defaultChatChanged",
  SessionTitleChanged = "session/titleChanged",
  SessionIsReadChanged = "session/isReadChanged",
  SessionIsArchivedChanged = "session/isArchivedChanged",
  SessionActivityChanged = "session/activityChanged",
  SessionChangesetsChanged = "session/changesetsChanged",
  SessionServerToolsChanged = "session/serverToolsChanged",
  SessionActiveClientSet = "session/activeClientSet",
  SessionActiveClientRemoved = "session/activeClientRemoved",
  SessionWorkingDirectorySet = "session/workingDirectorySet",
  SessionWorkingDirectoryRemoved = "session/workingDirectoryRemoved",
  SessionWorkingDirectoryReplaced = "session/workingDirectoryReplaced",
  SessionInputNeededSet = "session/inputNeededSet",
  SessionInputNeededRemoved = "session/inputNeededRemoved",
  SessionCustomizationsChanged = "session/customizationsChanged",
  SessionCustomizationToggled = "session/customizationToggled",
  SessionCustomizationUpdated = "session/customizationUpdated",
  SessionCustomizationRemoved = "session/customizationRemoved",
  SessionMcpServerStateChanged = "session/mcpServerStateChanged",
  SessionMcpServerStartRequested = "session/mcpServerStartRequested",
  SessionMcpServerStopRequested = "session/mcpServerStopRequested",
  SessionConfigChanged = "session/configChanged",
  SessionMetaChanged = "session/metaChanged",
  SessionCanvasSet = "session/canvasSet",
  SessionCanvasRemoved = "session/canvasRemoved",

  ChatTurnStarted = "chat/turnStarted",
  ChatDelta = "chat/delta",
  ChatResponsePart = "chat/responsePart",
  ChatToolCallStart = "chat/toolCallStart",
  ChatToolCallDelta = "chat/toolCallDelta",
  ChatToolCallReady = "chat/toolCallReady",
  ChatToolCallConfirmed = "chat/toolCallConfirmed",
  ChatToolCallComplete = "chat/toolCallComplete",
  ChatToolCallResultConfirmed = "chat/toolCallResultConfirmed",
  ChatToolCallContentChanged = "chat/toolCallContentChanged",
  ChatToolCallAuthRequired = "chat/toolCallAuthRequired",
  ChatToolCallAuthResolved = "chat/toolCallAuthResolved",
  ChatTurnComplete = "chat/turnComplete",
  ChatTurnCancelled = "chat/turnCancelled",
  ChatError = "chat/error",
  ChatTurnResume = "chat/turnResume",
  ChatActivityChanged = "chat/activityChanged",
  ChatWorkingDirectorySet = "chat/workingDirectorySet",
  ChatWorkingDirectoryRemoved = "chat/workingDirectoryRemoved",
  ChatUsage = "chat/usage",
  ChatReasoning = "chat/reasoning",
  ChatTruncated = "chat/truncated",
  ChatTurnsLoaded = "chat/turnsLoaded",
  ChatPendingMessageSet = "chat/pendingMessageSet",
  ChatPendingMessageRemoved = "chat/pendingMessageRemoved",
  ChatQueuedMessagesReordered = "chat/queuedMessagesReordered",
  ChatDraftChanged = "chat/draftChanged",
  ChatInputRequested = "chat/inputRequested",
  ChatInputAnswerChanged = "chat/inputAnswerChanged",
  ChatInputCompleted = "chat/inputCompleted",

  TerminalData = "terminal/data",
  TerminalInput = "terminal/input",
  TerminalResized = "terminal/resized",
  TerminalClaimed = "terminal/claimed",
  TerminalTitleChanged = "terminal/titleChanged",
  TerminalCwdChanged = "terminal/cwdChanged",
  TerminalExited = "terminal/exited",
  TerminalCleared = "terminal/cleared",
  TerminalCommandDetectionAvailable = "terminal/commandDetectionAvailable",
  TerminalCommandExecuted = "terminal/commandExecuted",
  TerminalCommandFinished = "terminal/commandFinished",

  ChangesetStatusChanged = "changeset/statusChanged",
  ChangesetFileSet = "changeset/fileSet",
  ChangesetFileRemoved = "changeset/fileRemoved",
  ChangesetFilesReviewChanged = "changeset/filesReviewChanged",
  ChangesetContentChanged = "changeset/contentChanged",
  ChangesetOperationsChanged = "changeset/operationsChanged",
  ChangesetOperationStatusChanged = "changeset/operationStatusChanged",
  ChangesetCleared = "changeset/cleared",

  AnnotationsSet = "annotations/set",
  AnnotationsUpdated = "annotations/updated",
  AnnotationsRemoved = "annotations/removed",
  AnnotationsEntrySet = "annotations/entrySet",
  AnnotationsEntryRemoved = "annotations/entryRemoved",

  ResourceWatchChanged = "resourceWatch/changed",

  AutomationCreateRequested = "automation/createRequested",
  AutomationUpdateRequested = "automation/updateRequested",
  AutomationSet = "automation/set",
  AutomationRemoved = "automation/removed",

  AutomationRunLifecycleChanged = "automationRun/lifecycleChanged",
  AutomationRunSessionSet = "automationRun/sessionSet",
  AutomationRunSessionRemoved = "automationRun/sessionRemoved",
  AutomationRunPrimarySessionChanged = "automationRun/primarySessionChanged",
  AutomationRunCancelRequested = "automationRun/cancelRequested",

  CanvasAvailabilityChanged = "canvas/availabilityChanged",
  CanvasTrustChanged = "canvas/trustChanged",
  CanvasIncarnationChanged = "canvas/incarnationChanged",
  CanvasTitleChanged = "canvas/titleChanged",
  CanvasIconChanged = "canvas/iconChanged",

  // New members go last, because some languages number them.
  SessionChatsReordered = "session/chatsReordered",
  SessionMcpServerBackgroundRequested = "session/mcpServerBackgroundRequested",

  ChatIsReadChanged = "chat/isReadChanged",
  ChatIsArchivedChanged = "chat/isArchivedChanged",
  ChatMovableChanged = "chat/movableChanged",
  ChatBackgroundWorkSet = "chat/backgroundWorkSet",
  ChatBackgroundWorkRemoved = "chat/backgroundWorkRemoved",
  ChatChangesetsChanged = "chat/changesetsChanged",
  ChatCanvasesChanged = "chat/canvasesChanged",
  ChatConfigChanged = "chat/configChanged",
  ChatMoved = "chat/moved",

  CanvasStateChanged = "canvas/stateChanged",
}

/**
 * Any action on any channel. State changes only by applying these in order.
 *
 * @actions
 */
export type StateAction =
  | RootAction
  | SessionAction
  | ChatAction
  | TerminalAction
  | ChangesetAction
  | AnnotationsAction
  | ResourceWatchAction
  | AutomationAction
  | AutomationRunAction
  | CanvasAction
  | ChatCanvasAction;

/** Which dispatch an action answers, so that its sender can confirm an optimistic update. */
export interface ActionOrigin {
  clientId: string;
  /** The {@link DispatchActionParams.clientSeq} that the client gave the action. */
  clientSeq: number;
}

/** An action as the host delivers it, with its channel and its place in the host's order. */
export interface ActionEnvelope {
  /** The channel whose state the action applies to. */
  channel: URI;
  action: StateAction;
  /** The action's position in one rising sequence that all channels share. */
  serverSeq: number;
  /** Absent when the action is the host's own. */
  origin: ActionOrigin | undefined;
  /** Present when the host refused a client's action, which must then not be applied. */
  rejectionReason?: string;
}
