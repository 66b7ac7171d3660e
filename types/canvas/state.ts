import type { ErrorInfo, Icon, URI } from "../common/state.js";

/**
 * The tag of {@link CanvasSource}.
 *
 * @nonexhaustive
 */
export enum CanvasSourceKind {
  Extension = "extension",
  Package = "package",
}

/** A provider that is one of the host's extensions. */
export interface CanvasExtensionSource {
  kind: CanvasSourceKind.Extension;
  /** Counts towards a canvas's identity. */
  extensionId: string;
  /** For display only. */
  version?: string;
}

/** A provider that was installed some other way than as an extension. */
export interface CanvasPackageSource {
  kind: CanvasSourceKind.Package;
  /** An opaque id for this one installation. It counts towards a canvas's identity. */
  sourceId: string;
  /** For display only. */
  packageName: string;
  /** For display only. */
  version?: string;
}

/** The provider that draws a canvas. */
export type CanvasSource = CanvasExtensionSource | CanvasPackageSource;

/**
 * What makes two canvases the same one. Of `source`, compare only the kind and the id: its name and
 * version may differ.
 */
export interface CanvasIdentityKey {
  /** The chat that the canvas belongs to for life. */
  chat: URI;
  source: CanvasSource;
  /** One of the provider's {@link CanvasTypeDeclaration.canvasType} values. */
  canvasType: string;
  /** The provider's name for this canvas, which outlasts restarts. Alone it need not be unique. */
  instanceId: string;
}

/** A canvas's identity, and which run of its provider serves it. */
export interface CanvasIdentity extends CanvasIdentityKey {
  /**
   * An opaque token with no order. A restart retires it for good; a reload or a fresh credential
   * does not.
   */
  incarnation: string;
}

/**
 * The tag of {@link CanvasTrustState}.
 *
 * @nonexhaustive
 */
export enum CanvasTrustStatus {
  Trusted = "trusted",
  Pending = "pending",
  Blocked = "blocked",
}

/** The canvas's actions may be invoked. */
export interface CanvasTrustedState {
  status: CanvasTrustStatus.Trusted;
}

/** Its actions are refused until someone decides. */
export interface CanvasPendingTrustState {
  status: CanvasTrustStatus.Pending;
}

/** The host has ruled its actions out. */
export interface CanvasBlockedTrustState {
  status: CanvasTrustStatus.Blocked;
  /** An explanation for the user. */
  reason?: string;
}

/** Whether a canvas may run actions. It says nothing about availability. */
export type CanvasTrustState =
  | CanvasTrustedState
  | CanvasPendingTrustState
  | CanvasBlockedTrustState;

/**
 * The tag of {@link CanvasAvailabilityState}.
 *
 * @nonexhaustive
 */
export enum CanvasAvailabilityStatus {
  Unsupported = "unsupported",
  NotLoaded = "notLoaded",
  Loading = "loading",
  Empty = "empty",
  Ready = "ready",
  Failed = "failed",
}

/** One of the two ends cannot do canvases. A refusal on policy is a matter of trust instead. */
export interface CanvasUnsupportedAvailabilityState {
  status: CanvasAvailabilityStatus.Unsupported;
}

/** Nothing serves the canvas at present, as after a restart of the host. */
export interface CanvasNotLoadedAvailabilityState {
  status: CanvasAvailabilityStatus.NotLoaded;
}

/** The provider is bringing its endpoint up. */
export interface CanvasLoadingAvailabilityState {
  status: CanvasAvailabilityStatus.Loading;
}

/** The endpoint is up, with nothing to show so far. */
export interface CanvasEmptyAvailabilityState {
  status: CanvasAvailabilityStatus.Empty;
}

/** The endpoint is up, and has said what it can do. */
export interface CanvasReadyAvailabilityState {
  status: CanvasAvailabilityStatus.Ready;
  /** Everything that can be invoked now, which may be nothing. */
  actions: CanvasActionDeclaration[];
}

/** The endpoint did not come up. */
export interface CanvasFailedAvailabilityState {
  status: CanvasAvailabilityStatus.Failed;
  error: ErrorInfo;
}

/** Whether a canvas can be shown. In every one of these states it is still open. */
export type CanvasAvailabilityState =
  | CanvasUnsupportedAvailabilityState
  | CanvasNotLoadedAvailabilityState
  | CanvasLoadingAvailabilityState
  | CanvasEmptyAvailabilityState
  | CanvasReadyAvailabilityState
  | CanvasFailedAvailabilityState;

/** Something that `invokeCanvasAction` can ask of a canvas. */
export interface CanvasActionDeclaration {
  /** Unique within the canvas. Send it as {@link InvokeCanvasActionParams.actionId}. */
  id: string;
  title?: string;
  description?: string;
  /** The JSON Schema of its input. Give this or `inputSchemaRef`, never both. */
  inputSchema?: {
    type: "object";
    /** @notArray */
    properties?: Record<string, object>;
    required?: string[];
  };
  /** Where to find a schema that is too wide or too deep to send inline. */
  inputSchemaRef?: URI;
}

/** A kind of canvas that a chat could open. */
export interface CanvasTypeDeclaration {
  source: CanvasSource;
  /** The provider's name for the kind. */
  canvasType: string;
  title: string;
  description?: string;
  icon?: Icon;
  /** The JSON Schema of {@link OpenCanvasParams.input}. Give this or the reference, never both. */
  openInputSchema?: {
    type: "object";
    /** @notArray */
    properties?: Record<string, object>;
    required?: string[];
  };
  /** Where to find a schema that is too wide or too deep to send inline. */
  openInputSchemaRef?: URI;
  /** A preview. Once a canvas is open, {@link CanvasReadyAvailabilityState.actions} decides. */
  declaredActions?: CanvasActionDeclaration[];
}

/** Where a view can load a canvas from, for now. */
export interface CanvasSourcePresentation {
  /**
   * It may hold a credential that works once. Do not store it or log it.
   *
   * @sensitive
   */
  url: string;
  /** When the URL is likely to stop working, in ISO 8601. Absent is no promise that it lasts. */
  expiresAt?: string;
}

/** A canvas as {@link SessionState.canvases} lists it. */
export interface CanvasEntry {
  /** The canvas's channel. */
  resource: URI;
  identity: CanvasIdentity;
  title: string;
  icon?: Icon;
  trust: CanvasTrustState;
  /** Only the tag of {@link CanvasState.availability}. */
  availability: CanvasAvailabilityStatus;
  /** The {@link CanvasState.revision} that this entry reflects. */
  revision: number;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/**
 * A view that a provider draws beside one chat. The page's content does not travel in AHP.
 *
 * This is a draft. AHP 1.0 gave the scheme to a different design, {@link ChatCanvasState}.
 *
 * @channel ahp-canvas:
 * @stability 1.0 - Early development
 */
export interface CanvasState {
  /** The canvas's channel. */
  resource: URI;
  identity: CanvasIdentity;
  title: string;
  icon?: Icon;
  trust: CanvasTrustState;
  availability: CanvasAvailabilityState;
  /** One counter for all fields. It rises with each change, not always by one. */
  revision: number;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/** Present if the host serves canvases. They also need {@link ClientCapabilities.canvases}. */
export interface CanvasCapabilities {}
