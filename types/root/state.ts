import type { ConfigSchema, JsonPrimitive, ProtectedResourceMetadata } from "../common/state.js";
import type { Customization } from "../session/customization.state.js";
import type { TerminalInfo } from "../terminal/state.js";

/**
 * What a host offers as a whole. Sessions are not here: get them from `listSessions`.
 *
 * @channel ahp-root://
 */
export interface RootState {
  agents: AgentInfo[];
  /** How many sessions have not been disposed of. */
  activeSessions?: number;
  terminals?: TerminalInfo[];
  config?: RootConfigState;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/** The host's own settings. */
export interface RootConfigState {
  schema: ConfigSchema;
  /** The value of each setting, by its key in `schema`. */
  values: Record<string, unknown>;
}

/** An agent that the host can run sessions with. */
export interface AgentInfo {
  /** The id to give as {@link CreateSessionParams.provider}. */
  provider: string;
  displayName: string;
  description: string;
  models: SessionModelInfo[];
  /** Services to `authenticate` with before starting a session. */
  protectedResources?: ProtectedResourceMetadata[];
  /** What the agent brings with it. Each new session starts from these. */
  customizations?: Customization[];
  capabilities?: AgentCapabilities;
}

/** Optional features of an agent. A client must not use one whose field is absent. */
export interface AgentCapabilities {
  multipleChats?: MultipleChatsCapability;
  multipleWorkingDirectories?: MultipleWorkingDirectoriesCapability;
}

/** Present if `createChat` may add chats to a session. */
export interface MultipleChatsCapability {
  /** True if a new chat may start from a {@link ForkChatSource}. */
  fork?: boolean;
  /** True if a new chat may start from a {@link SideChatSource}. */
  sideChat?: boolean;
}

/**
 * Present if a session may work in several directories. They rank equally unless a flag here
 * singles out the first.
 */
export interface MultipleWorkingDirectoriesCapability {
  /** True if the first directory is fixed for as long as the session lasts. */
  immutablePrimary?: boolean;
  /**
   * True if the first directory can be swapped, though never removed. It overrides
   * `immutablePrimary`.
   */
  primaryReplacement?: boolean;
}

/**
 * Whether policy lets the user choose a model.
 *
 * @exhaustive
 */
export enum PolicyState {
  Enabled = "enabled",
  Disabled = "disabled",
  /** No policy has been set either way. */
  Unconfigured = "unconfigured",
}

/** A language model that an agent can use. */
export interface SessionModelInfo {
  /** The value for {@link ModelSelection.id}. */
  id: string;
  /** The {@link AgentInfo.provider} that offers it. */
  provider: string;
  /** A name to show the user. */
  name: string;
  /** In tokens. */
  maxContextWindow?: number;
  maxOutputTokens?: number;
  maxPromptTokens?: number;
  /** True if it takes images as input. */
  supportsVision?: boolean;
  policyState?: PolicyState;
  /** The options that {@link ModelSelection.config} may set. */
  configSchema?: ConfigSchema;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
  /** The company that makes or serves the model, in the agent's words. */
  vendor?: string;
}

/** A choice of model, with its options. */
export interface ModelSelection {
  /** A {@link SessionModelInfo.id}. */
  id: string;
  /** Values for the options in {@link SessionModelInfo.configSchema}. */
  config?: Record<string, JsonPrimitive>;
}
