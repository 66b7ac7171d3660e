import type { BaseParams } from "../common/commands.js";
import type { URI } from "../common/state.js";
import type { Message } from "./message.state.js";
import type { SideChatSelection } from "./state.js";

/**
 * The tag of {@link ChatSource}.
 *
 * @nonexhaustive
 */
export enum ChatSourceKind {
  Fork = "fork",
  SideChat = "sideChat",
}

/** Starts a chat with a copy of another's history. Needs {@link MultipleChatsCapability.fork}. */
export interface ForkChatSource {
  kind: ChatSourceKind.Fork;
  /** The chat to copy. */
  chat: URI;
  /** The last turn to copy, which must have finished. */
  turnId: string;
}

/**
 * Starts a chat that knows another's history but does not show it. Needs
 * {@link MultipleChatsCapability.sideChat}.
 */
export interface SideChatSource {
  kind: ChatSourceKind.SideChat;
  /** The chat to draw on. */
  chat: URI;
  /** The last turn to draw on. An active turn counts as far as it has got. */
  turnId: string;
  selection?: SideChatSelection;
}

/** The chat that a new one branches from. */
export type ChatSource = ForkChatSource | SideChatSource;

/** Parameters of `createChat`. */
export interface CreateChatParams extends BaseParams {
  /** The session to add the chat to. */
  channel: URI;
  /** The URI that the new chat is to have, such as `ahp-chat:/` and a UUID. */
  chat: URI;
  initialMessage?: Message;
  /** A chat of the same session to branch from. Absent starts afresh. */
  source?: ChatSource;
  /**
   * Those of the session's directories that the chat may use; absent means all. A fork ignores this
   * and takes its source's.
   */
  workingDirectories?: URI[];
  /** The name that it starts with. */
  title?: string;
  /**
   * An {@link AgentInfo.provider} other than the session's. Needs
   * {@link InitializeResult.multipleChatProviders}, and a chat with a `source` cannot change agent.
   */
  provider?: string;
}

/** Parameters of `disposeChat`. `channel` is the chat to end. */
export interface DisposeChatParams extends BaseParams {}

/**
 * The tag of {@link ChatMoveDestination}.
 *
 * @nonexhaustive
 */
export enum ChatMoveDestinationKind {
  Session = "session",
  NewSession = "newSession",
}

/** A place in a session that exists, which may be the chat's own. */
export interface ChatMoveToSessionDestination {
  kind: ChatMoveDestinationKind.Session;
  session: URI;
  /** The chat there that it is to follow. Absent puts it first. */
  after?: URI;
}

/** A session that the host makes for the chat, which becomes its default one. */
export interface ChatMoveToNewSessionDestination {
  kind: ChatMoveDestinationKind.NewSession;
}

/** Where a chat is to go. */
export type ChatMoveDestination = ChatMoveToSessionDestination | ChatMoveToNewSessionDestination;

/** Parameters of `moveChat`. */
export interface MoveChatParams extends BaseParams {
  /** The chat to move, which must be {@link ChatState.movable}. */
  channel: URI;
  destination: ChatMoveDestination;
}

/** The chat has moved. */
export interface MoveChatResult {
  /** The session that has it now. */
  session: URI;
}
