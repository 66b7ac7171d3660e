import type {
  FetchAutomationRunsParams,
  FetchAutomationRunsResult,
  ListAutomationTriggerDefinitionsParams,
  ListAutomationTriggerDefinitionsResult,
  RunAutomationParams,
  RunAutomationResult,
} from "../automation/commands.js";
import type {
  CloseCanvasParams,
  InvokeCanvasActionParams,
  InvokeCanvasActionResult,
  ListCanvasTypesParams,
  ListCanvasTypesResult,
  OpenCanvasParams,
  OpenCanvasResult,
  ResolveCanvasSourceParams,
  ResolveCanvasSourceResult,
  RestartCanvasProviderParams,
} from "../canvas/commands.js";
import type {
  InvokeChangesetOperationParams,
  InvokeChangesetOperationResult,
} from "../changeset/commands.js";
import type {
  CreateChatParams,
  DisposeChatParams,
  MoveChatParams,
  MoveChatResult,
} from "../chat/commands.js";
import type {
  OtlpExportLogsParams,
  OtlpExportMetricsParams,
  OtlpExportTracesParams,
} from "../otlp/notifications.js";
import type {
  CreateResourceWatchParams,
  CreateResourceWatchResult,
} from "../resource-watch/commands.js";
import type {
  ListSessionsParams,
  ListSessionsResult,
  ResolveSessionConfigParams,
  ResolveSessionConfigResult,
  SessionConfigCompletionsParams,
  SessionConfigCompletionsResult,
} from "../root/commands.js";
import type {
  ProgressParams,
  SessionAddedParams,
  SessionRemovedParams,
  SessionSummaryChangedParams,
} from "../root/notifications.js";
import type {
  CompletionsParams,
  CompletionsResult,
  CreateSessionParams,
  DisposeSessionParams,
  FetchTurnsParams,
  FetchTurnsResult,
} from "../session/commands.js";
import type { CreateTerminalParams, DisposeTerminalParams } from "../terminal/commands.js";
import type { ActionEnvelope } from "./actions.js";
import type {
  AuthenticateParams,
  AuthenticateResult,
  InitializeParams,
  InitializeResult,
  PingParams,
  ReconnectParams,
  ReconnectResult,
  SubscribeParams,
  SubscribeResult,
} from "./commands.js";
import type {
  AuthRequiredParams,
  DispatchActionParams,
  UnsubscribeParams,
} from "./notifications.js";
import type {
  ResourceCopyParams,
  ResourceCopyResult,
  ResourceDeleteParams,
  ResourceDeleteResult,
  ResourceListParams,
  ResourceListResult,
  ResourceMkdirParams,
  ResourceMkdirResult,
  ResourceMoveParams,
  ResourceMoveResult,
  ResourceReadParams,
  ResourceReadResult,
  ResourceRequestParams,
  ResourceRequestResult,
  ResourceResolveParams,
  ResourceResolveResult,
  ResourceWriteParams,
  ResourceWriteResult,
} from "./resource.commands.js";

/**
 * The requests that a client sends to a host.
 *
 * @methods
 * @sender client
 */
export interface CommandMap {
  /**
   * Opens the connection and agrees on a protocol version.
   *
   * @throws UnsupportedProtocolVersion when the host speaks none of those offered.
   */
  "initialize": { params: InitializeParams; result: InitializeResult };
  /**
   * Checks that the host is there, and keeps an idle connection open.
   *
   * @readonly
   */
  "ping": { params: PingParams; result: null };
  /** Resumes a lost connection and catches up on what was missed. */
  "reconnect": { params: ReconnectParams; result: ReconnectResult };
  /** Starts following a channel and returns its state. */
  "subscribe": { params: SubscribeParams; result: SubscribeResult };
  /**
   * Starts a session at a URI of the client's choosing.
   *
   * @throws SessionAlreadyExists when the URI is taken.
   * @throws ProviderNotFound when the host has no such agent.
   * @throws AuthRequired when the agent needs a token first.
   */
  "createSession": { params: CreateSessionParams; result: null };
  /**
   * Ends a session and frees what it holds.
   *
   * @throws SessionNotFound when there is no such session.
   */
  "disposeSession": { params: DisposeSessionParams; result: null };
  /**
   * Adds a chat to a session, either empty or branched from another.
   *
   * @throws SessionNotFound when there is no such session.
   */
  "createChat": { params: CreateChatParams; result: null };
  /** Ends a chat and frees what it holds. */
  "disposeChat": { params: DisposeChatParams; result: null };
  /**
   * Gives a chat another place in its session, or takes it and its offspring to another session. It
   * keeps its URI and its state. A move that is refused changes nothing.
   *
   * @since 1.0.0
   */
  "moveChat": { params: MoveChatParams; result: MoveChatResult };
  /** Starts a terminal at a URI of the client's choosing. */
  "createTerminal": { params: CreateTerminalParams; result: null };
  /** Closes a terminal, ending its process. */
  "disposeTerminal": { params: DisposeTerminalParams; result: null };
  /**
   * Opens a channel that reports changes to a file or directory.
   *
   * @throws NotFound when there is nothing to watch at the URI.
   * @throws PermissionDenied when the sender may not watch it.
   */
  "createResourceWatch": { params: CreateResourceWatchParams; result: CreateResourceWatchResult };
  /**
   * Lists the host's sessions, a page at a time.
   *
   * @throws InvalidParams when the cursor is not one the host gave out.
   * @readonly
   */
  "listSessions": { params: ListSessionsParams; result: ListSessionsResult };
  /**
   * Fetches the content at a URI.
   *
   * @throws NotFound when nothing is there.
   * @throws PermissionDenied when the sender may not read it.
   * @readonly
   */
  "resourceRead": { params: ResourceReadParams; result: ResourceReadResult };
  /**
   * Creates or changes a file.
   *
   * @throws NotFound when its folder is missing.
   * @throws PermissionDenied when the sender may not write there.
   * @throws AlreadyExists when `createOnly` meets an existing file.
   * @throws Conflict when `ifMatch` is out of date.
   */
  "resourceWrite": { params: ResourceWriteParams; result: ResourceWriteResult };
  /**
   * Lists a directory.
   *
   * @throws NotFound when it is missing.
   * @throws PermissionDenied when the sender may not look in it.
   * @readonly
   */
  "resourceList": { params: ResourceListParams; result: ResourceListResult };
  /**
   * Copies a resource.
   *
   * @throws NotFound when the source is missing.
   * @throws PermissionDenied when either end is off limits.
   * @throws AlreadyExists when `failIfExists` meets an existing destination.
   */
  "resourceCopy": { params: ResourceCopyParams; result: ResourceCopyResult };
  /**
   * Deletes a file or directory.
   *
   * @throws NotFound when nothing is there.
   * @throws PermissionDenied when the sender may not delete it.
   */
  "resourceDelete": { params: ResourceDeleteParams; result: ResourceDeleteResult };
  /**
   * Moves or renames a resource.
   *
   * @throws NotFound when the source is missing.
   * @throws PermissionDenied when either end is off limits.
   * @throws AlreadyExists when `failIfExists` meets an existing destination.
   */
  "resourceMove": { params: ResourceMoveParams; result: ResourceMoveResult };
  /**
   * Finds a resource's real location, kind, size and version.
   *
   * @throws NotFound when nothing is there.
   * @throws PermissionDenied when the sender may not inspect it.
   * @readonly
   */
  "resourceResolve": { params: ResourceResolveParams; result: ResourceResolveResult };
  /**
   * Makes a directory and any missing parents.
   *
   * @throws PermissionDenied when the sender may not write there.
   * @throws AlreadyExists when something other than a directory is in the way.
   */
  "resourceMkdir": { params: ResourceMkdirParams; result: ResourceMkdirResult };
  /**
   * Asks for access to a resource.
   *
   * @throws PermissionDenied when the answer is no.
   */
  "resourceRequest": { params: ResourceRequestParams; result: ResourceRequestResult };
  /**
   * Loads a page of older turns into a chat's state.
   *
   * @throws InvalidParams when the cursor is not one the host gave out.
   */
  "fetchTurns": { params: FetchTurnsParams; result: FetchTurnsResult };
  /**
   * Gives the host a token for a protected resource.
   *
   * @throws AuthRequired when the token is no good.
   * @throws InvalidParams when the host does not know the resource.
   */
  "authenticate": { params: AuthenticateParams; result: AuthenticateResult };
  /**
   * Works out which settings a new session would have, given the choices so far.
   *
   * @readonly
   */
  "resolveSessionConfig": {
    params: ResolveSessionConfigParams;
    result: ResolveSessionConfigResult;
  };
  /**
   * Searches the values of a session setting that has too many to list.
   *
   * @readonly
   */
  "sessionConfigCompletions": {
    params: SessionConfigCompletionsParams;
    result: SessionConfigCompletionsResult;
  };
  /**
   * Suggests ways to finish what the user is typing.
   *
   * @readonly
   */
  "completions": { params: CompletionsParams; result: CompletionsResult };
  /** Runs one of the operations that a changeset offers. */
  "invokeChangesetOperation": {
    params: InvokeChangesetOperationParams;
    result: InvokeChangesetOperationResult;
  };
  /**
   * Lists the kinds of event that can start an automation.
   *
   * @readonly
   */
  "listAutomationTriggerDefinitions": {
    params: ListAutomationTriggerDefinitionsParams;
    result: ListAutomationTriggerDefinitionsResult;
  };
  /** Starts a run of an automation by hand. */
  "runAutomation": { params: RunAutomationParams; result: RunAutomationResult };
  /** Loads a page of older runs into an automation's entry. */
  "fetchAutomationRuns": { params: FetchAutomationRunsParams; result: FetchAutomationRunsResult };
  /**
   * Lists the kinds of canvas that a chat could open, a page at a time. It starts no provider.
   *
   * @throws InvalidParams when the cursor is not one the host gave out.
   * @readonly
   */
  "listCanvasTypes": { params: ListCanvasTypesParams; result: ListCanvasTypesResult };
  /**
   * Adds a canvas to a session, or finds the one that has this identity already.
   *
   * @throws InvalidParams when the request id, an identity field or the input is too long.
   * @throws Conflict when the request id was used with other parameters.
   */
  "openCanvas": { params: OpenCanvasParams; result: OpenCanvasResult };
  /**
   * Gets a URL to show a canvas from. It starts no provider.
   *
   * @throws NotFound when the canvas is not open.
   * @readonly
   */
  "resolveCanvasSource": { params: ResolveCanvasSourceParams; result: ResolveCanvasSourceResult };
  /**
   * Runs one of the actions that a canvas declares.
   *
   * @throws InvalidParams when the request id or the input is too long.
   * @throws NotFound when the canvas is not open, or does not declare the action.
   * @throws PermissionDenied when the canvas is not trusted.
   * @throws Conflict when the incarnation is retired, or the request id had other parameters.
   */
  "invokeCanvasAction": { params: InvokeCanvasActionParams; result: InvokeCanvasActionResult };
  /**
   * Starts a canvas's provider afresh, under a new incarnation. No invocation is run again.
   *
   * @throws InvalidParams when the request id is too long.
   * @throws NotFound when the canvas is not open.
   * @throws Conflict when the incarnation is retired, or the request id had other parameters.
   */
  "restartCanvasProvider": { params: RestartCanvasProviderParams; result: null };
  /**
   * Takes a canvas out of its session. For one that is not open, it succeeds and does nothing.
   *
   * @throws InvalidParams when the request id is too long.
   * @throws Conflict when the revision is not the current one, or the id had other parameters.
   */
  "closeCanvas": { params: CloseCanvasParams; result: null };
}

/**
 * The requests that a host sends to a client, to reach resources on the client's side.
 *
 * @methods
 * @sender host
 */
export interface ServerCommandMap {
  /**
   * Fetches the content at a URI.
   *
   * @throws NotFound when nothing is there.
   * @throws PermissionDenied when the sender may not read it.
   * @readonly
   */
  "resourceRead": { params: ResourceReadParams; result: ResourceReadResult };
  /**
   * Creates or changes a file.
   *
   * @throws NotFound when its folder is missing.
   * @throws PermissionDenied when the sender may not write there.
   * @throws AlreadyExists when `createOnly` meets an existing file.
   * @throws Conflict when `ifMatch` is out of date.
   */
  "resourceWrite": { params: ResourceWriteParams; result: ResourceWriteResult };
  /**
   * Lists a directory.
   *
   * @throws NotFound when it is missing.
   * @throws PermissionDenied when the sender may not look in it.
   * @readonly
   */
  "resourceList": { params: ResourceListParams; result: ResourceListResult };
  /**
   * Copies a resource.
   *
   * @throws NotFound when the source is missing.
   * @throws PermissionDenied when either end is off limits.
   * @throws AlreadyExists when `failIfExists` meets an existing destination.
   */
  "resourceCopy": { params: ResourceCopyParams; result: ResourceCopyResult };
  /**
   * Deletes a file or directory.
   *
   * @throws NotFound when nothing is there.
   * @throws PermissionDenied when the sender may not delete it.
   */
  "resourceDelete": { params: ResourceDeleteParams; result: ResourceDeleteResult };
  /**
   * Moves or renames a resource.
   *
   * @throws NotFound when the source is missing.
   * @throws PermissionDenied when either end is off limits.
   * @throws AlreadyExists when `failIfExists` meets an existing destination.
   */
  "resourceMove": { params: ResourceMoveParams; result: ResourceMoveResult };
  /**
   * Finds a resource's real location, kind, size and version.
   *
   * @throws NotFound when nothing is there.
   * @throws PermissionDenied when the sender may not inspect it.
   * @readonly
   */
  "resourceResolve": { params: ResourceResolveParams; result: ResourceResolveResult };
  /**
   * Makes a directory and any missing parents.
   *
   * @throws PermissionDenied when the sender may not write there.
   * @throws AlreadyExists when something other than a directory is in the way.
   */
  "resourceMkdir": { params: ResourceMkdirParams; result: ResourceMkdirResult };
  /**
   * Asks for access to a resource.
   *
   * @throws PermissionDenied when the answer is no.
   */
  "resourceRequest": { params: ResourceRequestParams; result: ResourceRequestResult };
  /**
   * Opens a channel that reports changes to a file or directory.
   *
   * @throws NotFound when there is nothing to watch at the URI.
   * @throws PermissionDenied when the sender may not watch it.
   */
  "createResourceWatch": { params: CreateResourceWatchParams; result: CreateResourceWatchResult };
}

/**
 * The one-way messages that a client sends to a host.
 *
 * @methods
 * @sender client
 */
export interface ClientNotificationMap {
  /** Stops following a channel. */
  "unsubscribe": { params: UnsubscribeParams };
  /** Proposes an action, which the host then echoes or rejects. */
  "dispatchAction": { params: DispatchActionParams };
}

/**
 * The one-way messages that a host sends to a client. Only `action` is replayed after a reconnect.
 *
 * @methods
 * @sender host
 */
export interface ServerNotificationMap {
  /** Delivers one change to a channel's state. */
  "action": { params: ActionEnvelope };
  /** Announces a new session. */
  "root/sessionAdded": { params: SessionAddedParams };
  /** Announces that a session is gone. */
  "root/sessionRemoved": { params: SessionRemovedParams };
  /** Updates a session's entry in the session list. */
  "root/sessionSummaryChanged": { params: SessionSummaryChangedParams };
  /** Reports how far a slow request has got. */
  "root/progress": { params: ProgressParams };
  /** Asks the client for a token. */
  "auth/required": { params: AuthRequiredParams };
  /** Delivers a batch of log records. */
  "otlp/exportLogs": { params: OtlpExportLogsParams };
  /** Delivers a batch of spans. */
  "otlp/exportTraces": { params: OtlpExportTracesParams };
  /** Delivers a batch of metric points. */
  "otlp/exportMetrics": { params: OtlpExportMetricsParams };
}
