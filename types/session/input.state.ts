import type { ChatInputRequest } from "../chat/input.state.js";
import type {
  ToolCallAuthRequiredState,
  ToolCallConfirmationState,
  ToolCallRunningState,
} from "../chat/tool-call.state.js";
import type { URI } from "../common/state.js";

/**
 * The tag of {@link SessionInputRequest}.
 *
 * @nonexhaustive
 */
export enum SessionInputRequestKind {
  ChatInput = "chatInput",
  ToolConfirmation = "toolConfirmation",
  ToolClientExecution = "toolClientExecution",
  ToolAuthentication = "toolAuthentication",
}

/** What every entry of {@link SessionState.inputNeeded} has. */
interface SessionInputRequestBase {
  /** An opaque key, unique in {@link SessionState.inputNeeded}. */
  id: string;
  /** The chat that is waiting. A client can dispatch to it without subscribing. */
  chat: URI;
}

/** A chat has questions for the user. Answer with {@link ChatInputCompletedAction}. */
export interface SessionChatInputRequest extends SessionInputRequestBase {
  kind: SessionInputRequestKind.ChatInput;
  request: ChatInputRequest;
}

/**
 * A tool call needs approval. Answer with {@link ChatToolCallConfirmedAction} before it runs, or
 * {@link ChatToolCallResultConfirmedAction} after.
 */
export interface SessionToolConfirmationRequest extends SessionInputRequestBase {
  kind: SessionInputRequestKind.ToolConfirmation;
  turnId: string;
  toolCall: ToolCallConfirmationState;
}

/**
 * A client has one of its tools to run, and answers with {@link ChatToolCallCompleteAction}. The
 * user is not being asked, so this does not set {@link SessionStatus.InputNeeded}.
 */
export interface SessionToolClientExecutionRequest extends SessionInputRequestBase {
  kind: SessionInputRequestKind.ToolClientExecution;
  turnId: string;
  /** The client that has to run the tool. */
  clientId: string;
  toolCall: ToolCallRunningState;
}

/** A tool call needs a token. Answer with the `authenticate` command, not with an action. */
export interface SessionToolAuthenticationRequest extends SessionInputRequestBase {
  kind: SessionInputRequestKind.ToolAuthentication;
  turnId: string;
  toolCall: ToolCallAuthRequiredState;
}

/**
 * Something a chat is waiting for, copied to its session with all that a client needs to answer.
 */
export type SessionInputRequest =
  | SessionChatInputRequest
  | SessionToolConfirmationRequest
  | SessionToolClientExecutionRequest
  | SessionToolAuthenticationRequest;
