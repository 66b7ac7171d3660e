import type { ContentRef, TextRange, TextSelection, URI } from "../common/state.js";
import type { ModelSelection } from "../root/state.js";
import type { AgentSelection } from "../session/state.js";

/**
 * Who wrote a message. Clients may send only `user`.
 *
 * @nonexhaustive
 */
export enum MessageKind {
  User = "user",
  /** An agent, for example to brief a chat that it started. */
  Agent = "agent",
  /** A tool, for example to brief a subagent. */
  Tool = "tool",
  /** An automation, to open the session for a run. */
  Automation = "automation",
  /** The host, to report an event. */
  SystemNotification = "systemNotification",
}

/** Where a message came from. */
export interface MessageOrigin {
  kind: MessageKind;
}

/** Input for the agent, which starts a turn or steers one. */
export interface Message {
  text: string;
  origin: MessageOrigin;
  attachments?: MessageAttachment[];
  /** The model that answers it. Absent means the host's default. */
  model?: ModelSelection;
  /** The custom agent that answers it. Absent means none. */
  agent?: AgentSelection;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/**
 * The tag of {@link MessageAttachment}.
 *
 * @nonexhaustive
 */
export enum MessageAttachmentKind {
  Simple = "simple",
  EmbeddedResource = "embeddedResource",
  Resource = "resource",
  Annotations = "annotations",
  Chat = "chat",
}

/** What every attachment has. */
export interface MessageAttachmentBase {
  /** A short name to show, such as a file name. */
  label: string;
  /** The part of {@link Message.text} that mentions the attachment, if any does. */
  range?: TextRange;
  /** A hint for drawing it: `image`, `document`, `symbol`, `directory`, `selection` or another. */
  displayKind?: string;
  /** Extension data. On an attachment from `completions`, send all of it back unchanged. */
  _meta?: Record<string, unknown>;
}

/** An attachment that is no more than some text for the model. */
export interface SimpleMessageAttachment extends MessageAttachmentBase {
  type: MessageAttachmentKind.Simple;
  /** What the model reads. Required unless the attachment came from `completions`. */
  modelRepresentation?: string;
}

/** A small file, such as a pasted image, that travels inside the message. */
export interface MessageEmbeddedResourceAttachment extends MessageAttachmentBase {
  type: MessageAttachmentKind.EmbeddedResource;
  /** The bytes, in base64. */
  data: string;
  /** The MIME type. */
  contentType: string;
  selection?: TextSelection;
}

/** A file or other resource, attached by its URI. */
export interface MessageResourceAttachment extends MessageAttachmentBase, ContentRef {
  type: MessageAttachmentKind.Resource;
  selection?: TextSelection;
}

/** Annotations for the agent to take into account. */
export interface MessageAnnotationsAttachment extends MessageAttachmentBase {
  type: MessageAttachmentKind.Annotations;
  /** The annotations channel. */
  resource: URI;
  /** Which of its annotations are meant. Absent means all. */
  annotationIds?: string[];
}

/** The transcript of another chat, from any session. Chats attached within it are not followed. */
export interface MessageChatAttachment extends MessageAttachmentBase {
  type: MessageAttachmentKind.Chat;
  /** The other chat's channel. */
  resource: URI;
  /**
   * The id of the last turn to include. If absent, the host fixes it at the newest finished one.
   */
  endTurn?: string;
}

/** Context that goes to the agent along with a {@link Message}. */
export type MessageAttachment =
  | SimpleMessageAttachment
  | MessageEmbeddedResourceAttachment
  | MessageResourceAttachment
  | MessageAnnotationsAttachment
  | MessageChatAttachment;
