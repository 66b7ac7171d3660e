import type { AnnotationsState } from "../annotations/state.js";
import type { AutomationRunState } from "../automation-run/state.js";
import type { AutomationState } from "../automation/state.js";
import type { CanvasState } from "../canvas/state.js";
import type { ChangesetState } from "../changeset/state.js";
import type { ChatCanvasState } from "../chat-canvas/state.js";
import type { ChatState } from "../chat/state.js";
import type { ResourceWatchState } from "../resource-watch/state.js";
import type { RootState } from "../root/state.js";
import type { SessionState } from "../session/state.js";
import type { TerminalState } from "../terminal/state.js";

/** The address of a channel, a file or any other resource. */
export type URI = string;

/** Text for display. A bare string is shown literally; the object form holds Markdown. */
export type StringOrMarkdown = string | { markdown: string };

/** Any JSON value but an array or an object. */
export type JsonPrimitive = string | number | boolean | null;

/** A channel's whole state at one moment. Later actions are applied on top of it. */
export interface Snapshot {
  /** The channel that the state belongs to. */
  resource: URI;
  /**
   * Carries no tag: the kind of channel decides which member it is. A newer host may send a kind
   * that is not listed, or `{}` for a channel with no state, and a client must put up with that.
   *
   * @nonexhaustive
   */
  state:
    | RootState
    | SessionState
    | TerminalState
    | ChangesetState
    | ResourceWatchState
    | AnnotationsState
    | ChatState
    | AutomationState
    | AutomationRunState
    | CanvasState
    | ChatCanvasState;
  /** The last {@link ActionEnvelope.serverSeq} that the state includes. */
  fromSeq: number;
}

/** A small image shown beside a name. */
export interface Icon {
  /** A web address or a `data:` URI. Treat it as untrusted: an SVG can hold scripts. */
  src: URI;
  /** The MIME type to use when the source does not give a useful one. */
  contentType?: string;
  /** Sizes it suits, such as `32x32` or `any`. Absent means all of them. */
  sizes?: string[];
  /** The background it was drawn for. Absent means either. */
  theme?: "light" | "dark";
}

/** How to get a token for an OAuth resource. The fields are spelt as in RFC 9728. */
export interface ProtectedResourceMetadata {
  /** The resource's `https` identifier, sent back as {@link AuthenticateParams.resource}. */
  resource: string;
  /** A name to show the user. */
  resource_name?: string;
  /** Issuers whose tokens the resource accepts. */
  authorization_servers?: string[];
  /** Where the resource publishes its signing keys. */
  jwks_uri?: string;
  /** Scopes that a client may ask for. */
  scopes_supported?: string[];
  /** Ways to present a token: `header`, `body` or `query`. */
  bearer_methods_supported?: string[];
  /** JWS algorithms that the resource signs its responses with. */
  resource_signing_alg_values_supported?: string[];
  /** A link to documentation for developers. */
  resource_documentation?: string;
  /** A link to the rules on using the resource's data. */
  resource_policy_uri?: string;
  /** A link to the terms of service. */
  resource_tos_uri?: string;
  /** False if the agent also works without a token. Absent means true. Not in the RFC. */
  required?: boolean;
}

/** One setting, described in a subset of JSON Schema with hints for drawing a form. */
export interface ConfigPropertySchema {
  /** The JSON type of the setting's value. */
  type: "string" | "number" | "boolean" | "array" | "object";
  /** The label in a form. */
  title: string;
  /** Help text, such as a tooltip. */
  description?: string;
  /** The value used when none is chosen. */
  default?: unknown;
  /** The values to choose from. */
  enum?: JsonPrimitive[];
  /** A label for each item of `enum`, in the same order. */
  enumLabels?: string[];
  /** Help text for each item of `enum`, in the same order. */
  enumDescriptions?: string[];
  /** True if the user may see the value but not change it. */
  readOnly?: boolean;
  /** For an array, what its elements look like. */
  items?: ConfigPropertySchema;
  /** For an object, its members by name. */
  properties?: Record<string, ConfigPropertySchema>;
  /** For an object, the members that must be given. */
  required?: string[];
  /** For an object, what members outside `properties` look like. */
  additionalProperties?: ConfigPropertySchema;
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

/** A set of settings, written as the JSON Schema of an object. */
export interface ConfigSchema {
  type: "object";
  /** The settings, by key. */
  properties: Record<string, ConfigPropertySchema>;
  /** Keys that must have a value. */
  required?: string[];
}

/** A point between two characters of a text. */
export interface TextPosition {
  /** Counted from 0. */
  line: number;
  /** The offset in the line, counted from 0. */
  character: number;
}

/** The stretch of text between two positions. */
export interface TextRange {
  start: TextPosition;
  end: TextPosition;
}

/** The part of a text resource that the user picked out. It has no meaning for binary data. */
export interface TextSelection {
  range: TextRange;
}

/** A pointer to content that is too big to keep in state. Fetch it with `resourceRead`. */
export interface ContentRef {
  uri: URI;
  /** Roughly how many bytes to expect. */
  sizeHint?: number;
  /** The MIME type. */
  contentType?: string;
  /** An opaque marker for this version of the content. */
  nonce?: string;
}

/**
 * A change to one file. A new file has only `after`, a deleted one only `before`, and a renamed one
 * has a different URI in each.
 */
export interface FileEdit {
  /** The file as it was. An edit made in place may leave this out too. */
  before?: FileEditSide;
  /** The file as it is now. */
  after?: FileEditSide;
  diff?: FileEditDiffStats;
}

/** A file as it stood at one end of a {@link FileEdit}. */
export interface FileEditSide {
  uri: URI;
  content: ContentRef;
}

/** The size of a change, in the file's own unit: lines of text, cells of a notebook. */
export interface FileEditDiffStats {
  added?: number;
  removed?: number;
}

/** Changes to several files, which belong together. */
export interface FileEditCollection {
  items: FileEdit[];
}

/** What a piece of work cost, in model tokens. */
export interface UsageInfo {
  inputTokens?: number;
  outputTokens?: number;
  /** The model that did the work. */
  model?: string;
  /** Tokens served from the provider's prompt cache. */
  cacheReadTokens?: number;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/** A failure that is recorded in state, as opposed to one that answers a request. */
export interface ErrorInfo {
  /** A name for the kind of failure, for programs to match on. */
  errorType: string;
  /** An explanation for people. */
  message: string;
  /** A stack trace, for debugging. */
  stack?: string;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}
