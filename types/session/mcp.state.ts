import type { ErrorInfo, ProtectedResourceMetadata } from "../common/state.js";

/**
 * The tag of {@link McpServerState}.
 *
 * @nonexhaustive
 */
export enum McpServerStatus {
  Starting = "starting",
  Ready = "ready",
  AuthRequired = "authRequired",
  Error = "error",
  Stopped = "stopped",
}

/**
 * Why an MCP server turned a request away.
 *
 * @nonexhaustive
 */
export enum McpAuthRequiredReason {
  /** It was sent no token. */
  Required = "required",
  /** The token has run out or been revoked. */
  Expired = "expired",
  /** The token is good, but does not cover this request. */
  InsufficientScope = "insufficientScope",
}

/** An OAuth client that is already registered with the authorization server. */
export interface McpOAuthClient {
  /** The OAuth `client_id`, which is unrelated to an AHP client's id. */
  clientId: string;
  /**
   * Absent for a public client.
   *
   * @sensitive
   */
  clientSecret?: string;
}

/** What an MCP server demands before it will go on. Meet it with `authenticate`. */
export interface McpAuthRequirement {
  reason: McpAuthRequiredReason;
  /** If present, sign in as this client rather than registering a new one. */
  oauthClient?: McpOAuthClient;
  resource: ProtectedResourceMetadata;
  /** The scopes to ask for. They need not be among the resource's `scopes_supported`. */
  requiredScopes?: string[];
  /** The server's explanation, for the user. */
  description?: string;
}

/** The MCP server is known to the host but not up yet. */
export interface McpServerStartingState {
  kind: McpServerStatus.Starting;
  /** True if new messages wait for it. See {@link SessionMcpServerBackgroundRequestedAction}. */
  blocking?: boolean;
}

/** The MCP server is taking requests. */
export interface McpServerReadyState {
  kind: McpServerStatus.Ready;
}

/** The MCP server will do nothing until it gets a token. No `auth/required` is sent for this. */
export interface McpServerAuthRequiredState extends McpAuthRequirement {
  kind: McpServerStatus.AuthRequired;
}

/** The MCP server would not start, or has died. */
export interface McpServerErrorState {
  kind: McpServerStatus.Error;
  error: ErrorInfo;
}

/** The MCP server was stopped, and may soon leave the session. */
export interface McpServerStoppedState {
  kind: McpServerStatus.Stopped;
}

/** Where an MCP server is in its life. */
export type McpServerState =
  | McpServerStartingState
  | McpServerReadyState
  | McpServerAuthRequiredState
  | McpServerErrorState
  | McpServerStoppedState;

/** What a client needs in order to show an MCP server's apps. */
export interface McpServerCustomizationApps {
  capabilities: AhpMcpUiHostCapabilities;
}

/**
 * The MCP traffic that the host will carry for an app. A client copies these into the
 * `hostCapabilities` it gives the app's view.
 */
export interface AhpMcpUiHostCapabilities {
  /** Present if the app can list and call the server's tools. */
  serverTools?: {
    /** True if the app is told when the list of tools changes. */
    listChanged?: boolean;
  };
  /** Present if the app can list and read the server's resources. */
  serverResources?: {
    /** True if the app is told when the list of resources changes. */
    listChanged?: boolean;
  };
  /** Present if the app can send log messages. */
  logging?: Record<string, never>;
  /** Present if the app can call `sampling/createMessage`. */
  sampling?: {
    /** Present if those calls may involve tools. */
    tools?: Record<string, never>;
  };
}
