import type { ResourceRequestParams } from "./resource.commands.js";
import type { ProtectedResourceMetadata } from "./state.js";

/** The error codes that JSON-RPC 2.0 itself defines. */
export const JsonRpcErrorCodes = {
  /** The frame was not JSON. */
  ParseError: -32700,
  /** The frame was JSON, but not a request. */
  InvalidRequest: -32600,
  /** The receiver has no such method. */
  MethodNotFound: -32601,
  /** The parameters do not suit the method. */
  InvalidParams: -32602,
  /** The receiver failed for a reason of its own. */
  InternalError: -32603,
} as const;

/** The error codes that AHP adds. */
export const AhpErrorCodes = {
  /** No session has that URI. */
  SessionNotFound: -32001,
  /** The host offers no agent under that provider id. */
  ProviderNotFound: -32002,
  /** The URI chosen for a new session is taken. */
  SessionAlreadyExists: -32003,
  /** The request has to wait until the active turn ends. */
  TurnInProgress: -32004,
  /** The two ends share no version. See {@link UnsupportedProtocolVersionErrorData}. */
  UnsupportedProtocolVersion: -32005,
  /** A token is needed first. See {@link AuthRequiredErrorData}. */
  AuthRequired: -32007,
  /** Nothing exists at that URI. */
  NotFound: -32008,
  /** The sender may not use that resource. See {@link PermissionDeniedErrorData}. */
  PermissionDenied: -32009,
  /** Something is at that URI already, and may not be overwritten. */
  AlreadyExists: -32010,
  /** The resource changed after the sender last saw it. Read it again before retrying. */
  Conflict: -32011,
} as const;

/** Any value of {@link JsonRpcErrorCodes}. */
export type JsonRpcErrorCode = (typeof JsonRpcErrorCodes)[keyof typeof JsonRpcErrorCodes];

/** Any value of {@link AhpErrorCodes}. */
export type AhpErrorCode = (typeof AhpErrorCodes)[keyof typeof AhpErrorCodes];

/** The `data` of an `AuthRequired` error. */
export interface AuthRequiredErrorData {
  /** Each of these needs a token. */
  resources: ProtectedResourceMetadata[];
}

/** The `data` of a `PermissionDenied` error. */
export interface PermissionDeniedErrorData {
  /** What to send to `resourceRequest` before retrying. Absent if no grant would help. */
  request?: ResourceRequestParams;
}

/** The `data` of an `UnsupportedProtocolVersion` error. */
export interface UnsupportedProtocolVersionErrorData {
  /** What the host speaks, as exact versions or SemVer ranges such as `^0.9.0`. */
  supportedVersions: string[];
}

/** The type of `data` for each error code that defines one. */
export interface AhpErrorDetailsMap {
  [AhpErrorCodes.AuthRequired]: AuthRequiredErrorData;
  [AhpErrorCodes.PermissionDenied]: PermissionDeniedErrorData;
  [AhpErrorCodes.UnsupportedProtocolVersion]: UnsupportedProtocolVersionErrorData;
}

/** An AHP error object. Its `code` decides the type of its `data`. */
export type AhpError<Code extends AhpErrorCode = AhpErrorCode> =
  Code extends keyof AhpErrorDetailsMap
    ? { code: Code; message: string; data: AhpErrorDetailsMap[Code] }
    : { code: Code; message: string; data?: unknown };
