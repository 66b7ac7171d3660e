import type {
  ClientNotificationMap,
  CommandMap,
  ServerCommandMap,
  ServerNotificationMap,
} from "./methods.messages.js";

/** A call that expects an answer, with its parameters left untyped. */
export interface JsonRpcRequest {
  jsonrpc: "2.0";
  /** Chosen by the sender, and repeated in the response. */
  id: number;
  method: string;
  params?: unknown;
}

/** A call that gets no answer, with its parameters left untyped. */
export interface JsonRpcNotification {
  jsonrpc: "2.0";
  method: string;
  params?: unknown;
  /**
   * A call with an id awaits an answer, so it is no notification, even if that id is unusable.
   *
   * @forbidden
   */
  id?: never;
}

/** The answer to a request that worked. */
export interface JsonRpcSuccessResponse {
  jsonrpc: "2.0";
  /** The id of the request. */
  id: number;
  /** Its type depends on the request's method, and may be `null`. */
  result: unknown;
}

/** The answer to a request that failed. */
export interface JsonRpcErrorResponse {
  jsonrpc: "2.0";
  /** The id of the request. */
  id: number;
  error: {
    /** Usually one of {@link JsonRpcErrorCodes} or {@link AhpErrorCodes}. */
    code: number;
    message: string;
    /** Details, whose type depends on `code`. */
    data?: unknown;
  };
}

/** Either answer to a request. */
export type JsonRpcResponse = JsonRpcSuccessResponse | JsonRpcErrorResponse;

/** Any frame on a connection, with its payload left untyped. */
export type JsonRpcMessage =
  | JsonRpcRequest
  | JsonRpcNotification
  | JsonRpcSuccessResponse
  | JsonRpcErrorResponse;

/** A request from a client. Its `method` decides the type of its `params`. */
export type AhpRequest<Method extends keyof CommandMap = keyof CommandMap> = Method extends unknown
  ? { jsonrpc: "2.0"; id: number; method: Method; params: CommandMap[Method]["params"] }
  : never;

/** A request from a host. Its `method` decides the type of its `params`. */
export type AhpServerRequest<Method extends keyof ServerCommandMap = keyof ServerCommandMap> =
  Method extends unknown
    ? { jsonrpc: "2.0"; id: number; method: Method; params: ServerCommandMap[Method]["params"] }
    : never;

/** A notification from a client. Its `method` decides the type of its `params`. */
export type AhpClientNotification<
  Method extends keyof ClientNotificationMap = keyof ClientNotificationMap,
> = Method extends unknown
  ? { jsonrpc: "2.0"; method: Method; params: ClientNotificationMap[Method]["params"] }
  : never;

/** A notification from a host. Its `method` decides the type of its `params`. */
export type AhpServerNotification<
  Method extends keyof ServerNotificationMap = keyof ServerNotificationMap,
> = Method extends unknown
  ? { jsonrpc: "2.0"; method: Method; params: ServerNotificationMap[Method]["params"] }
  : never;

/** A typed notification from either end. */
export type AhpNotification = AhpClientNotification | AhpServerNotification;
