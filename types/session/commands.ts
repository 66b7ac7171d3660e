import type { MessageAttachment } from "../chat/message.state.js";
import type { BaseParams } from "../common/commands.js";
import type { URI } from "../common/state.js";
import type { SessionActiveClient } from "./state.js";

/** Parameters of `createSession`. Subscribe afterwards to see the session become ready. */
export interface CreateSessionParams extends BaseParams {
  /** The URI that the new session is to have, such as `ahp-session:/` and a UUID. */
  channel: URI;
  /** The {@link AgentInfo.provider} to run it. */
  provider?: string;
  /** Where the agent may work. More than one needs {@link MultipleWorkingDirectoriesCapability}. */
  workingDirectories?: URI[];
  /** Settings, usually from {@link ResolveSessionConfigResult.values}. */
  config?: Record<string, unknown>;
  /** Joins the sender to the session from the start. It must carry the sender's own id. */
  activeClient?: SessionActiveClient;
  /** Asks for `root/progress` reports under this token, which no other open request may use. */
  progressToken?: string;
}

/** Parameters of `disposeSession`. `channel` is the session to end. */
export interface DisposeSessionParams extends BaseParams {}

/** Parameters of `fetchTurns`. */
export interface FetchTurnsParams extends BaseParams {
  /** The chat whose history is wanted. */
  channel: URI;
  /** The chat's {@link ChatState.turnsNextCursor}. Absent asks for the next older page, if any. */
  cursor?: string;
}

/** The turns have been sent, ahead of this answer, in a {@link ChatTurnsLoadedAction}. */
export interface FetchTurnsResult {}

/**
 * What kind of text is being completed.
 *
 * @nonexhaustive
 */
export enum CompletionItemKind {
  /** A message that the user is writing. */
  UserMessage = "userMessage",
}

/** Parameters of `completions`, which drives pickers for mentions and slash commands. */
export interface CompletionsParams extends BaseParams {
  kind: CompletionItemKind;
  /** The chat being typed into. */
  channel: URI;
  /** All of the input so far. */
  text: string;
  /** The cursor's place in `text`, in UTF-16 code units. */
  offset: number;
}

/** One suggestion. Accepting it edits the input and attaches something to the message. */
export interface CompletionItem {
  insertText: string;
  /** Where the text to replace begins, in UTF-16 code units. Absent inserts at the cursor. */
  rangeStart?: number;
  /** Where the text to replace ends, exclusive. */
  rangeEnd?: number;
  attachment: MessageAttachment;
}

/** The suggestions for an input. */
export interface CompletionsResult {
  /** In the order to show them. */
  items: CompletionItem[];
}
