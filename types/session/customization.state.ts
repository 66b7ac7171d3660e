import type { Icon, TextRange, URI } from "../common/state.js";
import type { McpServerCustomizationApps, McpServerState } from "./mcp.state.js";

/**
 * The tag of {@link Customization} and {@link ChildCustomization}.
 *
 * @nonexhaustive
 */
export enum CustomizationType {
  Plugin = "plugin",
  Directory = "directory",
  Agent = "agent",
  Skill = "skill",
  Prompt = "prompt",
  Rule = "rule",
  Hook = "hook",
  McpServer = "mcpServer",
}

/** The kinds of customization that a plugin or directory can hold. */
export type ChildCustomizationType =
  | CustomizationType.Agent
  | CustomizationType.Skill
  | CustomizationType.Prompt
  | CustomizationType.Rule
  | CustomizationType.Hook
  | CustomizationType.McpServer;

/**
 * How widely a decision to enable or disable reaches.
 *
 * @nonexhaustive
 */
export enum CustomizationEnablementKind {
  Global = "global",
  Workspace = "workspace",
  Session = "session",
}

/** A decision to turn a customization on or off in one scope. The narrowest scope wins. */
export type CustomizationEnablement =
  | { kind: CustomizationEnablementKind.Global; enabled: boolean }
  | { kind: CustomizationEnablementKind.Workspace; uri: URI; enabled: boolean }
  | { kind: CustomizationEnablementKind.Session; enabled: boolean };

/**
 * The tag of {@link CustomizationLoadState}.
 *
 * @exhaustive
 */
export enum CustomizationLoadStatus {
  Loading = "loading",
  Loaded = "loaded",
  Degraded = "degraded",
  Error = "error",
}

/** The host is still reading the plugin or directory. */
export interface CustomizationLoadingState {
  kind: CustomizationLoadStatus.Loading;
}

/** The host read all of the plugin or directory. */
export interface CustomizationLoadedState {
  kind: CustomizationLoadStatus.Loaded;
}

/** The host could use only part of the plugin or directory. */
export interface CustomizationDegradedState {
  kind: CustomizationLoadStatus.Degraded;
  /** What was wrong with the rest. */
  message: string;
}

/** The host could not use the plugin or directory at all. */
export interface CustomizationErrorState {
  kind: CustomizationLoadStatus.Error;
  /** What went wrong. */
  message: string;
}

/** How the host got on with reading a plugin or directory. */
export type CustomizationLoadState =
  | CustomizationLoadingState
  | CustomizationLoadedState
  | CustomizationDegradedState
  | CustomizationErrorState;

/** What every customization has. */
interface CustomizationBase {
  /** The key that actions address it by. Opaque, and unique in the session. */
  id: string;
  /** The plugin, file or directory that defines it. */
  uri: URI;
  name: string;
  icons?: Icon[];
  /** Where in `uri` it is defined, if it is not the whole file. */
  range?: TextRange;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/** A customization that holds others. */
interface ContainerCustomizationBase extends CustomizationBase {
  /** The client that supplied it. Absent if it is the host's own. */
  clientId?: string;
  /** Absent until the host reports on it. */
  load?: CustomizationLoadState;
  /** Absent until the host has looked inside; empty if it then found nothing. */
  children?: ChildCustomization[];
}

/** A customization that exists only inside another. */
interface ChildCustomizationBase extends CustomizationBase {
  /** Absent means true. A disabled container turns its children off regardless. */
  enabled?: boolean;
}

/** A bundle of customizations in the Open Plugins format. */
export interface PluginCustomization extends ContainerCustomizationBase {
  type: CustomizationType.Plugin;
  /** Narrowest scope first, so the first entry decides. With none, it is enabled. */
  enablement?: CustomizationEnablement[];
  /** Taken from the manifest, and only for display. */
  version?: string;
}

/** A plugin as a client offers it. The host fills in `load` and `children`. */
export interface ClientPluginCustomization extends PluginCustomization {
  /** Change this whenever the plugin changes, so that the host reads it again. */
  nonce?: string;
  /** The client's decisions about the plugin's children, by child name. */
  childEnablement?: Record<string, CustomizationEnablement[]>;
}

/** A folder where the host looks for customizations. It need not exist yet. */
export interface DirectoryCustomization extends ContainerCustomizationBase {
  type: CustomizationType.Directory;
  enabled: boolean;
  /** The one kind of child kept here. */
  contents: ChildCustomizationType;
  /** True if a client may add to it with `resourceWrite`. */
  writable: boolean;
}

/** A custom agent: a system prompt, with its own choice of model and tools. */
export interface AgentCustomization extends ChildCustomizationBase {
  type: CustomizationType.Agent;
  /** What it is good at, and when to use it. */
  description?: string;
  /** The model it always uses. Absent means the session's. */
  model?: string;
  /** The only tools it may call. Absent or empty means any. */
  tools?: string[];
  /** True if other agents may not hand work to it. */
  disableModelInvocation?: boolean;
  /** True if the user may not pick it. */
  disableUserInvocation?: boolean;
}

/**
 * Instructions for one task, which the agent loads when it needs them or the user runs as a slash
 * command.
 */
export interface SkillCustomization extends ChildCustomizationBase {
  type: CustomizationType.Skill;
  /** Shown as help, and read by the agent to judge when the skill applies. */
  description?: string;
  /** True if the agent may not use it unasked. */
  disableModelInvocation?: boolean;
  /** True if the user may not run it directly. */
  disableUserInvocation?: boolean;
}

/** A saved prompt. */
export interface PromptCustomization extends ChildCustomizationBase {
  type: CustomizationType.Prompt;
  description?: string;
}

/** Standing instructions that join the agent's context while they apply. */
export interface RuleCustomization extends ChildCustomizationBase {
  type: CustomizationType.Rule;
  description?: string;
  /** True if it applies without the agent or the user choosing it. */
  alwaysApply?: boolean;
  /** Limits the rule to files that match one of these patterns. */
  globs?: string[];
}

/** A file that declares hooks. */
export interface HookCustomization extends ChildCustomizationBase {
  type: CustomizationType.Hook;
}

/** An MCP server and how it is faring. It can stand alone or sit in a container. */
export interface McpServerCustomization extends CustomizationBase {
  type: CustomizationType.McpServer;
  /** Narrowest scope first, so the first entry decides. With none, it is enabled. */
  enablement?: CustomizationEnablement[];
  state: McpServerState;
  /**
   * An `mcp://` channel that reaches the server through the host, with no MCP handshake. Absent
   * while there is none.
   */
  channel?: URI;
  /** Present if the server has MCP Apps. */
  mcpApp?: McpServerCustomizationApps;
  /** The skills that it serves. Absent if the host has not asked it. */
  children?: SkillCustomization[];
}

/** Anything that a plugin or directory can hold. */
export type ChildCustomization =
  | AgentCustomization
  | SkillCustomization
  | PromptCustomization
  | RuleCustomization
  | HookCustomization
  | McpServerCustomization;

/** Something that extends an agent, as listed at the top level of a session. */
export type Customization = PluginCustomization | DirectoryCustomization | McpServerCustomization;
