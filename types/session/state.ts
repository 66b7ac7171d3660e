import type { AnnotationsSummary } from "../annotations/state.js";
import type { CanvasEntry } from "../canvas/state.js";
import type { Changeset } from "../changeset/state.js";
import type { ChatInteractivity, ChatOrigin, ChatSummary } from "../chat/state.js";
import type { ConfigPropertySchema, ErrorInfo, URI } from "../common/state.js";
import type { ClientPluginCustomization, Customization } from "./customization.state.js";
import type { SessionInputRequest } from "./input.state.js";

/**
 * How far a session has got with starting up.
 *
 * @nonexhaustive
 */
export enum SessionLifecycle {
  Creating = "creating",
  Ready = "ready",
  /** It could not start. See {@link SessionState.creationError}. */
  Failed = "failed",
}

/**
 * What a session or chat is doing, and how the user has filed it. Test bits with `&`, since values
 * combine.
 *
 * @bitset
 * @nonexhaustive
 */
export enum SessionStatus {
  /** No turn is under way. */
  Idle = 1 << 0,
  /** Work stopped on an error. */
  Error = 1 << 1,
  /** A turn is under way. */
  InProgress = 1 << 3,
  /** A turn is waiting on the user. Includes the `InProgress` bit. */
  InputNeeded = (1 << 3) | (1 << 4),
  /** The user has seen the latest change. */
  IsRead = 1 << 5,
  /** The user has put it away. */
  IsArchived = 1 << 6,
}

/**
 * The tag of {@link SessionOrigin}.
 *
 * @nonexhaustive
 */
export enum SessionOriginKind {
  Automation = "automation",
}

/** Links a session to the automation run that started it. */
export interface AutomationSessionOrigin {
  kind: SessionOriginKind.Automation;
  /** The {@link AutomationEntry.resource} behind the run. */
  automation: URI;
  /** The run's channel. */
  run: URI;
}

/** What started a session, when a user did not. */
export type SessionOrigin = AutomationSessionOrigin;

/** The fields that {@link SessionState} and {@link SessionSummary} share. */
export interface SessionMetadata {
  /** The {@link AgentInfo.provider} that runs the session. */
  provider: string;
  title: string;
  status: SessionStatus;
  /** A short phrase for what the agent is busy with. */
  activity?: string;
  origin?: SessionOrigin;
  project?: ProjectInfo;
  /** Where the agent's tools may work. A chat can narrow this for itself. */
  workingDirectories?: URI[];
  /** Absent if the session has no annotations channel. */
  annotations?: AnnotationsSummary;
}

/**
 * One piece of work with an agent: its chats, tools, settings and open questions.
 *
 * @channel ahp-session:
 */
export interface SessionState extends SessionMetadata {
  lifecycle: SessionLifecycle;
  /** Why `lifecycle` is `failed`. */
  creationError?: ErrorInfo;
  /** Tools that the host runs itself. */
  serverTools?: ToolDefinition[];
  /** Clients that offer their tools to the session, one entry per `clientId`. */
  activeClients: SessionActiveClient[];
  chats: ChatSummary[];
  /** Where input goes when the user has not picked a chat. */
  defaultChat?: URI;
  config?: SessionConfigState;
  /** The plugins, directories and MCP servers in play, including those from clients. */
  customizations?: Customization[];
  /** The views of file changes that a client can subscribe to. */
  changesets?: Changeset[];
  /** The open canvases of all its chats. Closing the last one leaves an empty list. */
  canvases?: CanvasEntry[];
  /** Everything that any of the chats is waiting on a client for. */
  inputNeeded?: SessionInputRequest[];
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/**
 * A session as a list shows it. With several chats, `status` follows the default one unless another
 * has failed or needs input.
 */
export interface SessionSummary extends SessionMetadata {
  /** The session's channel. */
  resource: URI;
  /** In ISO 8601. */
  createdAt: string;
  /** The latest change in any of its chats, in ISO 8601. */
  modifiedAt: string;
  changes?: ChangesSummary;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
  /** Its chats, in the host's order. An update replaces the whole list. */
  chats?: SessionChatSummary[];
  /** Where input goes when the user has not picked a chat. */
  defaultChat?: URI;
}

/** As much of a {@link ChatSummary} as a list of sessions needs. */
export interface SessionChatSummary {
  /** The chat's channel. */
  resource: URI;
  title: string;
  origin?: ChatOrigin;
  /** Absent means `full`. */
  interactivity?: ChatInteractivity;
  /** The {@link AgentInfo.provider} that runs the chat, if that is not the session's. */
  provider?: string;
  /** Absent means unknown, which is not the same as unread. */
  status?: SessionStatus;
  changes?: ChangesSummary;
}

/** The project that the host files a session under. */
export interface ProjectInfo {
  uri: URI;
  displayName: string;
}

/** Totals for the file changes of a session or chat. A host gives only those it has to hand. */
export interface ChangesSummary {
  /** Lines added. */
  additions?: number;
  /** Lines removed. */
  deletions?: number;
  /** Files touched. */
  files?: number;
}

/** A client that takes part in a session by offering tools and plugins. */
export interface SessionActiveClient {
  /** The client's {@link InitializeParams.clientId}. */
  clientId: string;
  displayName?: string;
  /** Tools that this client runs when the agent calls them. */
  tools: ToolDefinition[];
  /** Plugins for the host to expand into {@link SessionState.customizations}. */
  customizations?: ClientPluginCustomization[];
}

/** A choice of custom agent. */
export interface AgentSelection {
  /** The `uri` of an {@link AgentCustomization} in the session. */
  uri: URI;
}

/** One setting of a session. */
export interface SessionConfigPropertySchema
  extends Omit<ConfigPropertySchema, "minItems" | "maxItems"> {
  /** True if `enum` is only a sample; `sessionConfigCompletions` searches the rest. */
  enumDynamic?: boolean;
  /** True if it can still be changed once the session exists. */
  sessionMutable?: boolean;
  /** True if each chat has a value of its own. */
  chatMutable?: boolean;
  // Declared again here, so that they shift no argument of a Kotlin constructor.
  /**
   * For an array, the fewest elements allowed.
   *
   * @integer
   * @minimum 0
   */
  minItems?: number;
  /**
   * For an array, the most elements allowed.
   *
   * @integer
   * @minimum 0
   */
  maxItems?: number;
}

/** The settings of a session, written as the JSON Schema of an object. */
export interface SessionConfigSchema {
  type: "object";
  /** The settings, by key. */
  properties: Record<string, SessionConfigPropertySchema>;
  /** Keys that must have a value. */
  required?: string[];
}

/** A session's settings and their values. */
export interface SessionConfigState {
  schema: SessionConfigSchema;
  /** The value of each setting, by its key in `schema`. */
  values: Record<string, unknown>;
}

/** A tool that the agent may call, in the shape that MCP gives tools. */
export interface ToolDefinition {
  /** The unique name that the agent calls it by. */
  name: string;
  /** A name to show the user. */
  title?: string;
  description?: string;
  /** The JSON Schema of its arguments, if it has one. */
  inputSchema?: {
    type: "object";
    /** @notArray */
    properties?: Record<string, object>;
    required?: string[];
  };
  /** The JSON Schema of {@link ToolCallResult.structuredContent}. */
  outputSchema?: {
    type: "object";
    /** @notArray */
    properties?: Record<string, object>;
    required?: string[];
  };
  annotations?: ToolAnnotations;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/** What a tool claims about itself. Nothing enforces these claims. */
export interface ToolAnnotations {
  /** Another name to show the user. */
  title?: string;
  /** It changes nothing. Absent means false. */
  readOnlyHint?: boolean;
  /** It may overwrite or delete things. Absent means true. */
  destructiveHint?: boolean;
  /** Calling it twice is the same as calling it once. Absent means false. */
  idempotentHint?: boolean;
  /** It reaches outside systems, such as the web. Absent means true. */
  openWorldHint?: boolean;
}
