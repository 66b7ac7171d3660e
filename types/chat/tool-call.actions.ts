import type { ActionType } from "../common/actions.js";
import type { FileEditCollection, StringOrMarkdown } from "../common/state.js";
import type { McpAuthRequirement } from "../session/mcp.state.js";
import type { Message } from "./message.state.js";
import type {
  ConfirmationOption,
  ToolCallCancellationReason,
  ToolCallConfirmationReason,
  ToolCallContributor,
  ToolCallResult,
  ToolCallRiskAssessment,
  ToolInput,
  ToolResultContent,
} from "./tool-call.state.js";

/** Names the tool call that an action is about. */
interface ToolCallActionBase {
  turnId: string;
  toolCallId: string;
  /** Extension data. Receivers ignore the keys they do not know. */
  _meta?: Record<string, unknown>;
}

/**
 * Adds a tool call to the active turn, in the `streaming` state.
 *
 * @since 0.4.0
 */
export interface ChatToolCallStartAction extends ToolCallActionBase {
  type: ActionType.ChatToolCallStart;
  /** The agent's own name for the tool, meant for logs. */
  toolName: string;
  displayName: string;
  /** What the agent hopes to achieve by the call. */
  intention?: string;
  /** Absent for a tool built into the host. */
  contributor?: ToolCallContributor;
}

/**
 * Brings more of a streaming call's arguments.
 *
 * @since 0.4.0
 */
export interface ChatToolCallDeltaAction extends ToolCallActionBase {
  type: ActionType.ChatToolCallDelta;
  /** Text to add to {@link ToolCallStreamingState.partialInput}. */
  content?: string;
  /** New text to show in the meantime. */
  invocationMessage?: StringOrMarkdown;
}

/**
 * Puts a tool call up for approval, or starts it if `confirmed` is set. A running call gets this
 * when it needs a further permission.
 *
 * @since 0.4.0
 */
export interface ChatToolCallReadyAction extends ToolCallActionBase {
  type: ActionType.ChatToolCallReady;
  /** May add detail, but cannot change who runs the tool. */
  contributor?: ToolCallContributor;
  /** Supersedes the one given at the start. */
  intention?: string;
  /** Tells the user what the call does, or what they are asked to allow. */
  invocationMessage: StringOrMarkdown;
  toolInput?: ToolInput;
  /** A heading for the prompt. */
  confirmationTitle?: StringOrMarkdown;
  riskAssessment?: ToolCallRiskAssessment;
  /** A preview of the changes that the call would make. */
  edits?: FileEditCollection;
  /** True if the user may change the arguments before approving. */
  editable?: boolean;
  /** Present if the call may run without asking. */
  confirmed?: ToolCallConfirmationReason;
  /** Choices to offer in place of a plain yes and no. */
  options?: ConfirmationOption[];
}

/**
 * Lets a waiting tool call run.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface ChatToolCallApprovedAction extends ToolCallActionBase {
  type: ActionType.ChatToolCallConfirmed;
  approved: true;
  confirmed: ToolCallConfirmationReason;
  /** Arguments to use instead, if the call was `editable` and the user changed them. */
  editedToolInput?: string;
  /** The {@link ConfirmationOption.id} that the user picked. */
  selectedOptionId?: string;
}

/**
 * Cancels a waiting tool call. A client also sends it for a tool of its own that it cannot run.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface ChatToolCallDeniedAction extends ToolCallActionBase {
  type: ActionType.ChatToolCallConfirmed;
  approved: false;
  reason: ToolCallCancellationReason.Denied | ToolCallCancellationReason.Skipped;
  /** What the user would rather the agent did. */
  userSuggestion?: Message;
  /** The reason in words. */
  reasonMessage?: StringOrMarkdown;
  /** The {@link ConfirmationOption.id} that the user picked. */
  selectedOptionId?: string;
}

/**
 * The verdict on a waiting tool call. Both members have one `type`; `approved` tells them apart.
 */
export type ChatToolCallConfirmedAction = ChatToolCallApprovedAction | ChatToolCallDeniedAction;

/**
 * Gives a tool call its result. Whoever ran the tool sends it. A call that is paused for a token
 * takes only a failed result.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface ChatToolCallCompleteAction extends ToolCallActionBase {
  type: ActionType.ChatToolCallComplete;
  result: ToolCallResult;
  /** True to hold the result back until the user approves it. */
  requiresResultConfirmation?: boolean;
}

/**
 * The verdict on a result that was held back.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface ChatToolCallResultConfirmedAction extends ToolCallActionBase {
  type: ActionType.ChatToolCallResultConfirmed;
  /** True completes the call; false cancels it as `result-denied`. */
  approved: boolean;
}

/**
 * Replaces the output shown for a call that is still running. Whoever runs the tool sends it.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface ChatToolCallContentChangedAction extends ToolCallActionBase {
  type: ActionType.ChatToolCallContentChanged;
  /** All of the output so far. */
  content: ToolResultContent[];
}

/**
 * Pauses a running call until its MCP server gets a token. Other calls ignore it.
 *
 * @since 0.6.0
 */
export interface ChatToolCallAuthRequiredAction extends ToolCallActionBase {
  type: ActionType.ChatToolCallAuthRequired;
  auth: McpAuthRequirement;
}

/**
 * Sets a paused call running again, now that the token has come.
 *
 * @since 0.6.0
 */
export interface ChatToolCallAuthResolvedAction extends ToolCallActionBase {
  type: ActionType.ChatToolCallAuthResolved;
}
