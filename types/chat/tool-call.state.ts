import type {
  ContentRef,
  FileEdit,
  FileEditCollection,
  StringOrMarkdown,
  URI,
} from "../common/state.js";
import type { McpAuthRequirement } from "../session/mcp.state.js";
import type { Message } from "./message.state.js";

/**
 * The tag of {@link ToolCallState}.
 *
 * @nonexhaustive
 */
export enum ToolCallStatus {
  Streaming = "streaming",
  PendingConfirmation = "pending-confirmation",
  Running = "running",
  AuthRequired = "auth-required",
  PendingResultConfirmation = "pending-result-confirmation",
  Completed = "completed",
  Cancelled = "cancelled",
}

/**
 * What allowed a tool call to run.
 *
 * @nonexhaustive
 */
export enum ToolCallConfirmationReason {
  /** It needed no approval. */
  NotNeeded = "not-needed",
  /** The user approved this call. */
  UserAction = "user-action",
  /** A saved preference approved it. */
  Setting = "setting",
}

/**
 * What stopped a tool call.
 *
 * @exhaustive
 */
export enum ToolCallCancellationReason {
  /** The user refused to let it run. */
  Denied = "denied",
  /** It was skipped, for example because the turn ended. */
  Skipped = "skipped",
  /** It ran, and the user refused its result. */
  ResultDenied = "result-denied",
}

/**
 * Who rates the risk of a tool call.
 *
 * @nonexhaustive
 */
export enum ToolCallRiskAssessmentKind {
  /** A language model. */
  Judge = "judge",
}

/**
 * The tag of {@link ToolCallRiskAssessment}.
 *
 * @nonexhaustive
 */
export enum ToolCallRiskAssessmentStatus {
  Loading = "loading",
  Complete = "complete",
}

/** The risk is still being rated. */
export interface ToolCallRiskAssessmentLoadingState {
  kind: ToolCallRiskAssessmentKind;
  status: ToolCallRiskAssessmentStatus.Loading;
}

/** The risk has been rated. */
export interface ToolCallRiskAssessmentCompleteState {
  kind: ToolCallRiskAssessmentKind;
  status: ToolCallRiskAssessmentStatus.Complete;
  /** The case for the rating. */
  reason: StringOrMarkdown;
  /**
   * From 0 for dangerous to 1 for harmless.
   *
   * @format float
   */
  safety: number;
}

/** An opinion on how safe a tool call is, to help the user decide on it. */
export type ToolCallRiskAssessment =
  | ToolCallRiskAssessmentLoadingState
  | ToolCallRiskAssessmentCompleteState;

/**
 * Whether picking a {@link ConfirmationOption} lets the call run.
 *
 * @nonexhaustive
 */
export enum ConfirmationOptionKind {
  Approve = "approve",
  Deny = "deny",
}

/** One button on an approval prompt, such as "Always allow". */
export interface ConfirmationOption {
  /** What the client sends back as `selectedOptionId`. */
  id: string;
  label: string;
  kind: ConfirmationOptionKind;
  /** A client may draw a divider wherever this changes from one option to the next. */
  group?: number;
}

/**
 * The tag of {@link ToolCallContributor}.
 *
 * @nonexhaustive
 */
export enum ToolCallContributorKind {
  Client = "client",
  MCP = "mcp",
}

/** The tool is a client's. That client runs it and sends {@link ChatToolCallCompleteAction}. */
export interface ToolCallClientContributor {
  kind: ToolCallContributorKind.Client;
  clientId: string;
}

/** The tool is an MCP server's. The host makes the call. */
export interface ToolCallMcpContributor {
  kind: ToolCallContributorKind.MCP;
  /** The id of the server's {@link McpServerCustomization}. */
  customizationId: string;
}

/** Who supplies a tool that is not built into the host. */
export type ToolCallContributor = ToolCallClientContributor | ToolCallMcpContributor;

/** The arguments of a tool call, either as text or as a pointer to it. */
export type ToolInput = string | ContentRef;

/** What came of running a tool. */
export interface ToolCallResult {
  success: boolean;
  /** A line for the transcript, such as "Read 3 files". */
  pastTenseMessage: StringOrMarkdown;
  /** The tool's output. */
  content?: ToolResultContent[];
  /** The output as data, in the shape of {@link ToolDefinition.outputSchema}. */
  structuredContent?: Record<string, unknown>;
  /** Why `success` is false. */
  error?: {
    message: string;
    code?: string;
  };
  /** What an MCP tool put in its result's `_meta`. */
  resultMetadata?: Record<string, unknown>;
}

/** What a tool call has in every state. */
interface ToolCallBase {
  toolCallId: string;
  /** The agent's own name for the tool, meant for logs. */
  toolName: string;
  displayName: string;
  /** What the agent hopes to achieve by the call. */
  intention?: string;
  /** Absent for a tool built into the host. */
  contributor?: ToolCallContributor;
  /** Extension data. The `ui` key, if present, describes an MCP App for the call. */
  _meta?: Record<string, unknown>;
}

/** What a tool call has once its arguments are complete. */
interface ToolCallParameterFields {
  /** Tells the user what the call does. */
  invocationMessage: StringOrMarkdown;
  /** The user may edit this while approving, so read it afresh afterwards. */
  toolInput?: ToolInput;
}

/** What a tool call has once it is allowed to run. */
interface ToolCallPostConfirmationFields {
  confirmed: ToolCallConfirmationReason;
  /** The option that the user picked, if any were offered. */
  selectedOption?: ConfirmationOption;
}

/** The model is still writing the call's arguments. */
export interface ToolCallStreamingState extends ToolCallBase {
  status: ToolCallStatus.Streaming;
  /** The arguments so far, which may not parse yet. */
  partialInput?: string;
  /** Text to show in the meantime. */
  invocationMessage?: StringOrMarkdown;
}

/** The call is waiting for approval to start, or to go further. */
export interface ToolCallPendingConfirmationState extends ToolCallBase, ToolCallParameterFields {
  status: ToolCallStatus.PendingConfirmation;
  /** A heading for the prompt. */
  confirmationTitle?: StringOrMarkdown;
  riskAssessment?: ToolCallRiskAssessment;
  /** A preview of the changes that the call would make. */
  edits?: FileEditCollection;
  /** True if the user may change the arguments before approving. */
  editable?: boolean;
  /** Choices to offer in place of a plain yes and no. */
  options?: ConfirmationOption[];
}

/** The tool is at work. */
export interface ToolCallRunningState
  extends ToolCallBase, ToolCallParameterFields, ToolCallPostConfirmationFields {
  status: ToolCallStatus.Running;
  /** The output so far. */
  content?: ToolResultContent[];
}

/**
 * A running call has paused because its MCP server wants a token. It resumes after `authenticate`,
 * or a client ends it with a failed result.
 */
export interface ToolCallAuthRequiredState
  extends ToolCallBase, ToolCallParameterFields, ToolCallPostConfirmationFields {
  status: ToolCallStatus.AuthRequired;
  /** The server that wants the token. */
  contributor: ToolCallMcpContributor;
  auth: McpAuthRequirement;
  /** The output from before the pause. */
  content?: ToolResultContent[];
}

/** What a tool call has once it has run. */
interface ToolCallRanFields
  extends ToolCallBase,
    ToolCallParameterFields,
    Omit<ToolCallResult, "resultMetadata">,
    ToolCallPostConfirmationFields {
  // Declared again here, so that it shifts no argument of a Kotlin constructor.
  /** What an MCP tool put in its result's `_meta`. */
  resultMetadata?: Record<string, unknown>;
}

/** The tool has run, and its result is waiting for approval. */
export interface ToolCallPendingResultConfirmationState extends ToolCallRanFields {
  status: ToolCallStatus.PendingResultConfirmation;
}

/** The tool has run. `success` says whether it worked. */
export interface ToolCallCompletedState extends ToolCallRanFields {
  status: ToolCallStatus.Completed;
}

/** The call was dropped, and the agent gets no result from it. */
export interface ToolCallCancelledState extends ToolCallBase, ToolCallParameterFields {
  status: ToolCallStatus.Cancelled;
  reason: ToolCallCancellationReason;
  /** The reason in words. */
  reasonMessage?: StringOrMarkdown;
  /** What the user would rather the agent did. */
  userSuggestion?: Message;
  /** The option that the user picked, if any were offered. */
  selectedOption?: ConfirmationOption;
}

/**
 * A tool call at any stage. The usual path is streaming, pending confirmation, running, completed.
 */
export type ToolCallState =
  | ToolCallStreamingState
  | ToolCallPendingConfirmationState
  | ToolCallRunningState
  | ToolCallAuthRequiredState
  | ToolCallPendingResultConfirmationState
  | ToolCallCompletedState
  | ToolCallCancelledState;

/** A tool call that is waiting for a yes or a no. */
export type ToolCallConfirmationState =
  | ToolCallPendingConfirmationState
  | ToolCallPendingResultConfirmationState;

/**
 * The tag of {@link ToolResultContent}.
 *
 * @nonexhaustive
 */
export enum ToolResultContentType {
  Text = "text",
  EmbeddedResource = "embeddedResource",
  Resource = "resource",
  FileEdit = "fileEdit",
  Terminal = "terminal",
  Subagent = "subagent",
}

/** Text from a tool. */
export interface ToolResultTextContent {
  type: ToolResultContentType.Text;
  text: string;
}

/** Binary output that travels inside the result. */
export interface ToolResultEmbeddedResourceContent {
  type: ToolResultContentType.EmbeddedResource;
  /** The bytes, in base64. */
  data: string;
  /** The MIME type. */
  contentType: string;
}

/** Output that has to be fetched separately. */
export interface ToolResultResourceContent extends ContentRef {
  type: ToolResultContentType.Resource;
}

/** A change that a tool made to a file. */
export interface ToolResultFileEditContent extends FileEdit {
  type: ToolResultContentType.FileEdit;
}

/** The terminal in which a tool runs its command. */
export interface ToolResultTerminalContent {
  type: ToolResultContentType.Terminal;
  /** The terminal's channel. Subscribe to watch the output live. */
  resource: URI;
  title: string;
  /** False if the output is plain text, free of escape sequences. */
  isPty?: boolean;
  /** Absent until the command ends. The terminal may outlive it. */
  result?: TerminalCommandResult;
}

/** How a tool's command ended, for clients that did not watch the terminal. */
export interface TerminalCommandResult {
  /** Absent if none was reported. */
  exitCode?: number;
  /** Some or all of the output. From a pseudoterminal it can hold escape sequences. */
  preview?: string;
  /** True if `preview` leaves output out. */
  truncated?: boolean;
}

/** A chat that a tool started for a subagent. That chat's {@link ChatOrigin} points back here. */
export interface ToolResultSubagentContent {
  type: ToolResultContentType.Subagent;
  /** The subagent's chat channel. */
  resource: URI;
  title: string;
  /** The internal name of the agent used. */
  agentName?: string;
  /** The task it was given. */
  description?: string;
}

/** One block of a tool's output. */
export type ToolResultContent =
  | ToolResultTextContent
  | ToolResultEmbeddedResourceContent
  | ToolResultResourceContent
  | ToolResultFileEditContent
  | ToolResultTerminalContent
  | ToolResultSubagentContent;
