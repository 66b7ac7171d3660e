import type { BaseParams, PaginatedParams, PaginatedResult } from "../common/commands.js";
import type { Icon, URI } from "../common/state.js";
import type {
  CanvasAvailabilityStatus,
  CanvasEntry,
  CanvasIdentityKey,
  CanvasSourcePresentation,
  CanvasTypeDeclaration,
} from "./state.js";

/** Parameters of `listCanvasTypes`. */
export interface ListCanvasTypesParams extends BaseParams, PaginatedParams {
  /** The chat's channel. */
  channel: URI;
}

/** One page of the kinds of canvas on offer. */
export interface ListCanvasTypesResult extends PaginatedResult {
  types: CanvasTypeDeclaration[];
}

/** Parameters of `openCanvas`. */
export interface OpenCanvasParams extends BaseParams {
  /** The channel of the session that has the identity's chat. */
  channel: URI;
  /** A URI for the canvas. An identity that is open already keeps the one it has. */
  canvas: URI;
  identity: CanvasIdentityKey;
  title: string;
  icon?: Icon;
  /** For the provider. See {@link CanvasTypeDeclaration.openInputSchema}. */
  input?: unknown;
  /** A key of the client's making. A repeat on one connection gets the first answer again. */
  requestId: string;
}

/** The canvas is listed in its session, though it may not have loaded. */
export interface OpenCanvasResult {
  /** Go by its `resource`, which may not be the URI that was proposed. */
  canvas: CanvasEntry;
}

/** Parameters of `resolveCanvasSource`. `channel` is the canvas. */
export interface ResolveCanvasSourceParams extends BaseParams {}

/** A canvas at one moment. Two results that agree on all else may have different URLs. */
export interface ResolveCanvasSourceResult {
  availability: CanvasAvailabilityStatus;
  incarnation: string;
  revision: number;
  /** Only for a canvas that is `empty` or `ready`, and only if this client may see it. */
  source?: CanvasSourcePresentation;
}

/** Parameters of `invokeCanvasAction`. `channel` is the canvas. */
export interface InvokeCanvasActionParams extends BaseParams {
  /** The {@link CanvasActionDeclaration.id} to run. */
  actionId: string;
  /** See {@link CanvasActionDeclaration.inputSchema}. */
  input?: unknown;
  /** The incarnation that the call is meant for. */
  incarnation: string;
  /** Works as {@link OpenCanvasParams.requestId} does. */
  requestId: string;
}

/** What the provider answered. It never enters state. */
export interface InvokeCanvasActionResult {
  /** Any JSON value, null included. */
  result: unknown;
}

/** Parameters of `restartCanvasProvider`. `channel` is the canvas. */
export interface RestartCanvasProviderParams extends BaseParams {
  /** Works as {@link OpenCanvasParams.requestId} does. */
  requestId: string;
  /** The incarnation to retire. */
  incarnation: string;
}

/** Parameters of `closeCanvas`. `channel` is the canvas. */
export interface CloseCanvasParams extends BaseParams {
  /** Works as {@link OpenCanvasParams.requestId} does. */
  requestId: string;
  /** The revision that the client last saw, so that it closes nothing it has not seen. */
  revision: number;
}
