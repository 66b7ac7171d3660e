import type { Changeset } from "../changeset/state.js";
import type { CanvasReference } from "../chat-canvas/state.js";
import type { ContentRef, ErrorInfo, StringOrMarkdown, URI, UsageInfo } from "../common/state.js";
import type { ChangesSummary, SessionConfigSchema, SessionStatus } from "../session/state.js";
import type { BackgroundWork } from "./background.state.js";
import type { ChatInputRequest, ChatInputResponseKind } from "./input.state.js";
import type { Message } from "./message.state.js";
import type { ToolCallState } from "./tool-call.state.js";

/**
 * The tag of {@link ChatOrigin}.
 *
 * @nonexhaustive
 */
export enum ChatOriginKind {
  /** The user opened it. */
  User = "user",
  /** It began as a copy of another chat, up to some turn. */
  Fork = "fork",
  /** It is an aside about a turn of another chat. */
  SideChat = "sideChat",
  /** A tool call started it, typically for a subagent. */
  Tool = "tool",
}

/** The passage that a side chat is about, frozen when the side chat was made. */
export interface SideChatSelection {
  /** Never empty. */
  text: string;
  /** The response part it was taken from, which may since have changed. */
  responsePartId?: string;
}

/** Where a chat came from. `chat` is the parent, and `turnId` or `toolCallId` the place in it. */
export type ChatOrigin =
  | { kind: ChatOriginKind.User }
  | { kind: ChatOriginKind.Fork; chat: URI; turnId: string }
  | { kind: ChatOriginKind.SideChat; chat: URI; turnId: string; selection?: SideChatSelection }
  | { kind: ChatOriginKind.Tool; chat: URI; toolCallId: string };

/**
 * How much the user has to do with a chat.
 *
 * @exhaustive
 */
export enum ChatInteractivity {
  /** The user can read it and write to it. */
  Full = "full",
  /** The user can only read it. */
  ReadOnly = "read-only",
  /** The user is not shown it. */
  Hidden = "hidden",
}

/** A chat as its session lists it, without the conversation. */
export interface ChatSummary {
  /** The chat's channel. */
  resource: URI;
  title: string;
  status: SessionStatus;
  /** A short phrase for what the agent is busy with. */
  activity?: string;
  /** In ISO 8601. */
  modifiedAt: string;
  origin?: ChatOrigin;
  /** Absent means `full`. */
  interactivity?: ChatInteractivity;
  /**
   * Those of the session's directories that this chat may use. Absent means all of them, and empty
   * means none.
   */
  workingDirectories?: URI[];
  changes?: ChangesSummary;
  /** True if it is worth asking `moveChat` to move it. A default chat never is. */
  movable?: boolean;
  /** The {@link AgentInfo.provider} that runs the chat, if that is not the session's. */
  provider?: string;
}

/**
 * One conversation with an agent.
 *
 * @channel ahp-chat:
 */
export interface ChatState extends Omit<ChatSummary, "changes" | "movable" | "provider"> {
  /** Finished turns, oldest first. */
  turns: Turn[];
  /** Present if older turns exist. Give it to `fetchTurns` to load them. */
  turnsNextCursor?: string;
  /** Absent between turns. */
  activeTurn?: ActiveTurn;
  /**
   * Waiting to be slipped into the active turn. Hosts after 1.0.0 list all such messages in
   * `queuedMessages`, and repeat only the latest here.
   */
  steeringMessage?: PendingMessage;
  /** Waiting to start turns of their own, in this order, unless their `kind` is `steering`. */
  queuedMessages?: PendingMessage[];
  /** What the user has typed but not sent, shared among clients. */
  draft?: Message;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
  // The summary's newer fields come here, so that they shift no argument of a Kotlin constructor.
  changes?: ChangesSummary;
  /** True if it is worth asking `moveChat` to move it. A default chat never is. */
  movable?: boolean;
  /** The {@link AgentInfo.provider} that runs the chat, if that is not the session's. */
  provider?: string;
  /** The views of this chat's file changes that a client can subscribe to. */
  changesets?: Changeset[];
  /** What is still running. An entry goes when its work ends. */
  backgroundWork?: BackgroundWork[];
  /** The pages that are open beside the chat. */
  canvases?: CanvasReference[];
  config?: ChatConfigState;
}

/** The settings that a chat has for itself: those marked `chatMutable`. */
export interface ChatConfigState {
  /** Absent if the session's schema applies. */
  schema?: SessionConfigSchema;
  /** By key. A setting that is left out has its default, and not the session's value. */
  values: Record<string, unknown>;
}

/**
 * When a waiting message reaches the agent.
 *
 * @exhaustive
 */
export enum PendingMessageKind {
  /** During the active turn, at the next good moment. */
  Steering = "steering",
  /** After the active turn, as the start of a new one. */
  Queued = "queued",
}

/** A message that has been sent, but that the agent has not yet taken up. */
export interface PendingMessage {
  /** The key for editing, reordering or withdrawing it. */
  id: string;
  message: Message;
  /** Only hosts after 1.0.0 send it. In `queuedMessages`, absent means `queued`. */
  kind?: PendingMessageKind;
}

/**
 * The way a turn came to an end.
 *
 * @exhaustive
 */
export enum TurnState {
  Complete = "complete",
  Cancelled = "cancelled",
  Error = "error",
}

/** A message and the agent's finished response to it. */
export interface Turn {
  id: string;
  /** In ISO 8601. */
  startedAt?: string;
  /** In milliseconds. */
  duration?: number;
  /** What set the turn going. */
  message: Message;
  /** The response, in the order it was produced. */
  responseParts: ResponsePart[];
  /** Absent if the host reported none. */
  usage: UsageInfo | undefined;
  state: TurnState;
}

/** The turn that the agent is working on. It becomes a {@link Turn} when it ends. */
export interface ActiveTurn {
  id: string;
  /** In ISO 8601. */
  startedAt: string;
  /** What set the turn going. */
  message: Message;
  /** The response so far, in the order it was produced. */
  responseParts: ResponsePart[];
  /** Absent until the host reports some. */
  usage: UsageInfo | undefined;
}

/**
 * The tag of {@link ResponsePart}.
 *
 * @nonexhaustive
 */
export enum ResponsePartKind {
  Markdown = "markdown",
  ContentRef = "contentRef",
  ToolCall = "toolCall",
  Reasoning = "reasoning",
  SystemNotification = "systemNotification",
  InputRequest = "inputRequest",
  Error = "error",
}

/** Text that the agent addresses to the user. */
export interface MarkdownResponsePart {
  kind: ResponsePartKind.Markdown;
  /** What {@link ChatDeltaAction.partId} refers to. */
  id: string;
  /** The Markdown received so far. */
  content: string;
}

/** A piece of the response that has to be fetched separately. */
export interface ResourceResponsePart extends ContentRef {
  kind: ResponsePartKind.ContentRef;
}

/** A tool call, at the point in the response where the agent made it. */
export interface ToolCallResponsePart {
  kind: ResponsePartKind.ToolCall;
  toolCall: ToolCallState;
}

/** The model's thinking on the way to its answer. */
export interface ReasoningResponsePart {
  kind: ResponsePartKind.Reasoning;
  /** What {@link ChatReasoningAction.partId} refers to. */
  id: string;
  /** The text received so far. */
  content: string;
  /** When the thinking began, in ISO 8601. */
  startedAt?: string;
  /**
   * Milliseconds that it took by the sender's clock. Absent until it is over.
   *
   * @integer
   * @minimum 0
   */
  duration?: number;
}

/** A note from the host to both agent and user, such as word that a background task is done. */
export interface SystemNotificationResponsePart {
  kind: ResponsePartKind.SystemNotification;
  content: StringOrMarkdown;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/** Questions put to the user during a turn, and what came of them. */
export interface InputRequestResponsePart {
  kind: ResponsePartKind.InputRequest;
  request: ChatInputRequest;
  /** Absent while the request is open, and for good if the turn ends first. */
  response?: ChatInputResponseKind;
}

/** The error that stopped a turn. */
export interface ErrorResponsePart {
  kind: ResponsePartKind.Error;
  error: ErrorInfo;
  /** True if {@link ChatTurnResumeAction} can carry on from here. */
  resumable?: boolean;
}

/** One piece of an agent's response. */
export type ResponsePart =
  | MarkdownResponsePart
  | ResourceResponsePart
  | ToolCallResponsePart
  | ReasoningResponsePart
  | SystemNotificationResponsePart
  | InputRequestResponsePart
  | ErrorResponsePart;
