import type { CanvasCapabilities } from "../canvas/state.js";
import type { TelemetryCapabilities } from "../otlp/state.js";
import type { ActionEnvelope } from "./actions.js";
import type { Snapshot, URI } from "./state.js";

/** What the parameters of every command have in common. */
export interface BaseParams {
  /** The channel addressed. Commands about the whole connection use `ahp-root://`. */
  channel: URI;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/** The inputs of a command that lists things a page at a time. */
export interface PaginatedParams {
  /** The most items wanted. The host may send fewer, and picks a size if this is absent. */
  limit?: number;
  /**
   * The last page's {@link PaginatedResult.nextCursor}, unchanged; absent for the first page. It is
   * good on this connection only.
   */
  cursor?: string;
}

/** The output of a command that lists things a page at a time. */
export interface PaginatedResult {
  /** Send it as {@link PaginatedParams.cursor} to continue. Absent on the last page. */
  nextCursor?: string;
}

/**
 * The software at one end of a connection. It is for logs and display: detect features by
 * capability, not by this.
 */
export interface Implementation {
  /** The product or package name. */
  name: string;
  version?: string;
  /** A friendlier name for display. */
  title?: string;
}

/** Optional features of a client. `{}` declares one; leaving the field out declines it. */
export interface ClientCapabilities {
  /** The client can show MCP Apps and relay their traffic over `mcp://` channels. */
  mcpApps?: Record<string, never>;
  /** The client can show draft canvases, if the host has {@link InitializeResult.canvases}. */
  canvases?: Record<string, never>;
}

/** Parameters of `initialize`, the request that opens a connection. */
export interface InitializeParams extends BaseParams {
  channel: "ahp-root://";
  /** The `MAJOR.MINOR.PATCH` versions the client speaks. A host takes the highest that it can. */
  protocolVersions: string[];
  /** An opaque id that the client chooses, and gives again when it reconnects. */
  clientId: string;
  clientInfo?: Implementation;
  /** Channels to subscribe to straight away, which saves a round trip each. */
  initialSubscriptions?: URI[];
  /** The BCP 47 tag of the language wanted for text shown to the user. */
  locale?: string;
  /** Absent means none. */
  capabilities?: ClientCapabilities;
}

/** The host's half of the handshake. */
export interface InitializeResult {
  /** The offered version that the host picked. It holds until the connection ends. */
  protocolVersion: string;
  /** How far the host's action sequence has got. */
  serverSeq: number;
  serverInfo?: Implementation;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
  /** The state of the channels in {@link InitializeParams.initialSubscriptions}. */
  snapshots: Snapshot[];
  /** Where a picker for the host's files should start. */
  defaultDirectory?: URI;
  /** Characters, such as `@`, on which a message box should call `completions`. */
  completionTriggerCharacters?: string[];
  /**
   * A message that starts with this, usually `!`, is run as a shell command. Absent if the host has
   * no such shortcut.
   */
  terminalCommandPrefix?: string;
  /** Absent if the host publishes no telemetry. */
  telemetry?: TelemetryCapabilities;
  /** Absent if the host has no `ahp-automations://` channel. */
  automations?: AutomationCapabilities;
  /** Absent if the host has no draft canvases for this client, whichever version it speaks. */
  canvases?: CanvasCapabilities;
  /** Absent if the host says nothing about the machine that it works on. */
  environment?: HostEnvironment;
  /** Absent if all of a session's chats have to use the session's agent. */
  multipleChatProviders?: MultipleChatProvidersCapability;
}

/**
 * How an operating system writes the path of a file.
 *
 * @exhaustive
 */
export enum PathStyle {
  Posix = "posix",
  Windows = "windows",
}

/** The machine that the host's files and working directories are on. */
export interface HostEnvironment {
  /** Go by this, and not by the client's own system, to read or show one of the host's paths. */
  pathStyle?: PathStyle;
}

/** Present if the host accepts {@link CreateChatParams.provider}. */
export interface MultipleChatProvidersCapability {}

/**
 * What a host can do with automations. {@link AutomationEntry.operations} says what each one allows
 * right now.
 */
export interface AutomationCapabilities {
  create?: AutomationCreateCapability;
  schedules?: AutomationScheduleCapabilities;
  runCancellation?: AutomationRunCancellationCapability;
  /** How many finished runs {@link AutomationEntry.runs} keeps. Absent leaves it to the host. */
  runHistoryLimit?: number;
  customizations?: AutomationCustomizationsCapability;
  oneTime?: AutomationOneTimeCapability;
  /** Absent if every run gets a new session. */
  targets?: AutomationTargetsCapabilities;
}

/** Present if the host accepts {@link AutomationCreateRequestedAction}. */
export interface AutomationCreateCapability {}

/** Present if the host accepts {@link AutomationScheduleTrigger}. */
export interface AutomationScheduleCapabilities {
  /** The shortest gap a schedule may leave between runs. Absent means one minute. */
  minIntervalMinutes?: number;
}

/** Present if the host accepts {@link AutomationRunCancelRequestedAction}. */
export interface AutomationRunCancellationCapability {}

/** Present if the host accepts {@link AutomationSessionTemplate.customizations}. */
export interface AutomationCustomizationsCapability {}

/** Present if the host accepts {@link AutomationOneTimeTrigger}. */
export interface AutomationOneTimeCapability {}

/** The kinds of {@link AutomationTarget} that a host has, besides a new session. */
export interface AutomationTargetsCapabilities {
  previousSession?: AutomationPreviousSessionTargetCapability;
  chat?: AutomationChatTargetCapability;
}

/** Present if the host accepts {@link AutomationPreviousSessionTarget}. */
export interface AutomationPreviousSessionTargetCapability {}

/** Present if the host accepts {@link AutomationChatTarget}. */
export interface AutomationChatTargetCapability {}

/** Parameters of `ping`, which a host answers even before the handshake. */
export interface PingParams extends BaseParams {
  channel: "ahp-root://";
}

/** Parameters of `reconnect`, which picks up where a lost connection stopped. */
export interface ReconnectParams extends BaseParams {
  channel: "ahp-root://";
  /** The id first given in {@link InitializeParams.clientId}. */
  clientId: string;
  /** The highest {@link ActionEnvelope.serverSeq} that reached the client. */
  lastSeenServerSeq: number;
  /** The channels to resume. */
  subscriptions: URI[];
}

/**
 * The tag of {@link ReconnectResult}.
 *
 * @exhaustive
 */
export enum ReconnectResultType {
  Replay = "replay",
  Snapshot = "snapshot",
}

/** The host still had everything that the client missed. */
export interface ReconnectReplayResult {
  type: ReconnectResultType.Replay;
  /** The missed actions, oldest first. */
  actions: ActionEnvelope[];
  /** Channels that are gone or now off limits. The client should forget them. */
  missing: URI[];
}

/** The client missed too much to replay, so it starts again from fresh state. */
export interface ReconnectSnapshotResult {
  type: ReconnectResultType.Snapshot;
  snapshots: Snapshot[];
}

/** How a returning client catches up. */
export type ReconnectResult = ReconnectReplayResult | ReconnectSnapshotResult;

/** Parameters of `subscribe`. `channel` is the one to follow. */
export interface SubscribeParams extends BaseParams {
  delivery?: SubscriptionDeliveryOptions;
  view?: SubscribeView;
}

/** A request for a smaller snapshot. The host is free to send more. */
export interface SubscribeView {
  /** For a chat, how many of the latest finished turns to include. Absent means all. */
  turns?: number;
}

/** Hints on how promptly a subscriber needs its actions. */
export interface SubscriptionDeliveryOptions {
  /** How long the host may hold actions back in order to merge them. 0 means not at all. */
  maxLatencyMs?: number;
}

/** The starting point of a subscription. */
export interface SubscribeResult {
  /** Absent for a channel that has no state, such as telemetry. */
  snapshot?: Snapshot;
}

/** Parameters of `authenticate`, which hands the host a bearer token. */
export interface AuthenticateParams extends BaseParams {
  channel: "ahp-root://";
  /** A {@link ProtectedResourceMetadata.resource} that the host has announced. */
  resource: string;
  /**
   * The access token. An empty string withdraws the one sent before.
   *
   * @sensitive
   */
  token: string;
  /**
   * Seconds of life left in the token at the time of sending. Absent if unknown.
   *
   * @integer
   * @minimum 1
   */
  expiresIn?: number;
  /** What the token grants, so that the host need not look inside it. */
  scopes?: string[];
  /** The only one who may use the token. Absent offers it to all who asked for this resource. */
  target?: AuthenticateTarget;
  /**
   * An opaque id of the account behind the token, by which a host notices a change of user.
   *
   * @minLength 1
   */
  accountId?: string;
}

/**
 * The tag of {@link AuthenticateTarget}.
 *
 * @nonexhaustive
 */
export enum AuthenticateTargetKind {
  McpServer = "mcpServer",
}

/** One MCP server of one session. */
export interface McpServerAuthenticateTarget {
  kind: AuthenticateTargetKind.McpServer;
  session: URI;
  /** The id of an {@link McpServerCustomization} there. */
  customizationId: string;
}

/** Who a token is meant for. A host that predates this field shares the token regardless. */
export type AuthenticateTarget = McpServerAuthenticateTarget;

/** The host accepted the token. */
export interface AuthenticateResult {}
