import type { ActionType } from "../common/actions.js";
import type { URI, UsageInfo } from "../common/state.js";
import type { ChatInputAnswer, ChatInputRequest, ChatInputResponseKind } from "./input.state.js";
import type { Message } from "./message.state.js";
import type {
  ChatBackgroundWorkRemovedAction,
  ChatBackgroundWorkSetAction,
  ChatCanvasesChangedAction,
  ChatChangesetsChangedAction,
  ChatConfigChangedAction,
  ChatIsArchivedChangedAction,
  ChatIsReadChangedAction,
  ChatMovableChangedAction,
  ChatMovedAction,
} from "./properties.actions.js";
import type { ErrorResponsePart, PendingMessageKind, ResponsePart, Turn } from "./state.js";
import type {
  ChatToolCallAuthRequiredAction,
  ChatToolCallAuthResolvedAction,
  ChatToolCallCompleteAction,
  ChatToolCallConfirmedAction,
  ChatToolCallContentChangedAction,
  ChatToolCallDeltaAction,
  ChatToolCallReadyAction,
  ChatToolCallResultConfirmedAction,
  ChatToolCallStartAction,
} from "./tool-call.actions.js";

/** Names the turn that an action is about. */
interface TurnActionBase {
  turnId: string;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/** What the actions that end a turn have in common. */
interface TurnEndActionBase extends TurnActionBase {
  /** Milliseconds that the turn took by the sender's clock. Do not work it out from timestamps. */
  duration: number;
}

/**
 * Sends the agent a message and opens a turn for its response.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface ChatTurnStartedAction extends TurnActionBase {
  type: ActionType.ChatTurnStarted;
  /** In ISO 8601. */
  startedAt: string;
  message: Message;
  /** The {@link PendingMessage.id} that this turn uses up, if it came from the queue. */
  queuedMessageId?: string;
}

/**
 * Adds a part to the end of the active turn's response.
 *
 * @since 0.4.0
 */
export interface ChatResponsePartAction extends TurnActionBase {
  type: ActionType.ChatResponsePart;
  /** An error part is ignored here: use {@link ChatErrorAction}. */
  part: ResponsePart;
}

/**
 * Streams more text into a {@link MarkdownResponsePart}.
 *
 * @since 0.4.0
 */
export interface ChatDeltaAction extends TurnActionBase {
  type: ActionType.ChatDelta;
  /** A part that an earlier {@link ChatResponsePartAction} added. */
  partId: string;
  /** The text to append. */
  content: string;
}

/**
 * Streams more text into a {@link ReasoningResponsePart}.
 *
 * @since 0.4.0
 */
export interface ChatReasoningAction extends TurnActionBase {
  type: ActionType.ChatReasoning;
  /** A part that an earlier {@link ChatResponsePartAction} added. */
  partId: string;
  /** The text to append. */
  content: string;
  /** Sets {@link ReasoningResponsePart.startedAt}. Absent leaves it as it is. */
  startedAt?: string;
  /**
   * Sets {@link ReasoningResponsePart.duration}. Absent leaves it as it is.
   *
   * @integer
   * @minimum 0
   */
  duration?: number;
}

/**
 * Records the tokens that the active turn has used.
 *
 * @since 0.4.0
 */
export interface ChatUsageAction extends TurnActionBase {
  type: ActionType.ChatUsage;
  usage: UsageInfo;
}

/**
 * Ends the active turn normally.
 *
 * @since 0.4.0
 */
export interface ChatTurnCompleteAction extends TurnEndActionBase {
  type: ActionType.ChatTurnComplete;
}

/**
 * Stops the agent and ends the active turn early.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface ChatTurnCancelledAction extends TurnEndActionBase {
  type: ActionType.ChatTurnCancelled;
}

/**
 * Ends the active turn with an error.
 *
 * @since 0.4.0
 */
export interface ChatErrorAction extends TurnEndActionBase {
  type: ActionType.ChatError;
  /** Becomes the last part of the response. */
  part: ErrorResponsePart;
}

/**
 * Makes the newest turn active again, if it ended on an error marked `resumable`.
 *
 * @since 0.9.0
 * @clientDispatchable
 */
export interface ChatTurnResumeAction {
  type: ActionType.ChatTurnResume;
  turnId: string;
}

/**
 * Sets the phrase that says what the agent is busy with.
 *
 * @since 0.5.0
 */
export interface ChatActivityChangedAction {
  type: ActionType.ChatActivityChanged;
  /** Absent clears it. */
  activity?: string;
}

/**
 * Lets the chat use one more of its session's working directories.
 *
 * @since 0.7.0
 * @clientDispatchable
 */
export interface ChatWorkingDirectorySetAction {
  type: ActionType.ChatWorkingDirectorySet;
  /** Must be one that the session has. */
  directory: URI;
}

/**
 * Takes a working directory away from the chat. The session keeps it.
 *
 * @since 0.7.0
 * @clientDispatchable
 */
export interface ChatWorkingDirectoryRemovedAction {
  type: ActionType.ChatWorkingDirectoryRemoved;
  directory: URI;
}

/**
 * Rewinds the chat, dropping later turns and any active one.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface ChatTruncatedAction {
  type: ActionType.ChatTruncated;
  /** The last turn to keep. Absent keeps none. */
  turnId?: string;
}

/**
 * Puts older turns in front of those already in {@link ChatState.turns}.
 *
 * @since 0.5.1
 */
export interface ChatTurnsLoadedAction {
  type: ActionType.ChatTurnsLoaded;
  /** Oldest first. */
  turns: Turn[];
  /** The new {@link ChatState.turnsNextCursor}. Absent once nothing older is left. */
  turnsNextCursor?: string;
}

/**
 * Adds or edits a waiting message. Up to 1.0.0 a chat has one steering message at most, so a new
 * one displaces the old. Later hosts keep both kinds in {@link ChatState.queuedMessages}.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface ChatPendingMessageSetAction {
  type: ActionType.ChatPendingMessageSet;
  kind: PendingMessageKind;
  /** A queued message with this id is edited in place; a new id joins the back of the queue. */
  id: string;
  message: Message;
}

/**
 * Drops a waiting message, because a client withdrew it or the agent took it up.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface ChatPendingMessageRemovedAction {
  type: ActionType.ChatPendingMessageRemoved;
  kind: PendingMessageKind;
  /** The {@link PendingMessage.id} to drop. */
  id: string;
}

/**
 * Rearranges {@link ChatState.queuedMessages}.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface ChatQueuedMessagesReorderedAction {
  type: ActionType.ChatQueuedMessagesReordered;
  /** Message ids in their new order. Unknown ids are skipped, and messages left out go last. */
  order: string[];
}

/**
 * Saves what the user is typing as {@link ChatState.draft}.
 *
 * @since 0.5.0
 * @clientDispatchable
 */
export interface ChatDraftChangedAction {
  type: ActionType.ChatDraftChanged;
  /** Absent clears it. */
  draft?: Message;
}

/**
 * Puts questions to the user, or revises an open request that has the same id.
 *
 * @since 0.4.0
 */
export interface ChatInputRequestedAction {
  type: ActionType.ChatInputRequested;
  /** If it has no `answers`, those already drafted are kept. */
  request: ChatInputRequest;
}

/**
 * Shares the user's progress on one question of an open request.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface ChatInputAnswerChangedAction {
  type: ActionType.ChatInputAnswerChanged;
  requestId: string;
  questionId: string;
  /** Absent erases the answer. */
  answer?: ChatInputAnswer;
}

/**
 * Closes an input request, so that the agent can go on.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface ChatInputCompletedAction {
  type: ActionType.ChatInputCompleted;
  requestId: string;
  response: ChatInputResponseKind;
  /** Final answers by question id, which override those shared earlier. */
  answers?: Record<string, ChatInputAnswer>;
}

/** Any action that applies to {@link ChatState}. */
export type ChatAction =
  | ChatToolCallStartAction
  | ChatToolCallDeltaAction
  | ChatToolCallReadyAction
  | ChatToolCallConfirmedAction
  | ChatToolCallCompleteAction
  | ChatToolCallResultConfirmedAction
  | ChatToolCallContentChangedAction
  | ChatToolCallAuthRequiredAction
  | ChatToolCallAuthResolvedAction
  | ChatTurnStartedAction
  | ChatResponsePartAction
  | ChatDeltaAction
  | ChatReasoningAction
  | ChatUsageAction
  | ChatTurnCompleteAction
  | ChatTurnCancelledAction
  | ChatErrorAction
  | ChatTurnResumeAction
  | ChatActivityChangedAction
  | ChatWorkingDirectorySetAction
  | ChatWorkingDirectoryRemovedAction
  | ChatTruncatedAction
  | ChatTurnsLoadedAction
  | ChatPendingMessageSetAction
  | ChatPendingMessageRemovedAction
  | ChatQueuedMessagesReorderedAction
  | ChatDraftChangedAction
  | ChatInputRequestedAction
  | ChatInputAnswerChangedAction
  | ChatInputCompletedAction
  | ChatIsReadChangedAction
  | ChatIsArchivedChangedAction
  | ChatMovableChangedAction
  | ChatBackgroundWorkSetAction
  | ChatBackgroundWorkRemovedAction
  | ChatChangesetsChangedAction
  | ChatCanvasesChangedAction
  | ChatConfigChangedAction
  | ChatMovedAction;
