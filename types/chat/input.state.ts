import type { URI } from "../common/state.js";

/** Something the agent needs from the user before it can go on: answers, or a visit to a page. */
export interface ChatInputRequest {
  id: string;
  /** An introduction to the whole request. */
  message?: string;
  /** A page that the user is asked to open. */
  url?: URI;
  /** In the order to ask them. */
  questions?: ChatInputQuestion[];
  /** The answers so far, drafts included, by question id. */
  answers?: Record<string, ChatInputAnswer>;
}

/**
 * What the user did with a {@link ChatInputRequest}.
 *
 * @exhaustive
 */
export enum ChatInputResponseKind {
  /** Answered it. */
  Accept = "accept",
  /** Refused it. */
  Decline = "decline",
  /** Dismissed it without deciding. */
  Cancel = "cancel",
}

/**
 * The tag of {@link ChatInputQuestion}.
 *
 * @nonexhaustive
 */
export enum ChatInputQuestionKind {
  Text = "text",
  Number = "number",
  Integer = "integer",
  Boolean = "boolean",
  SingleSelect = "single-select",
  MultiSelect = "multi-select",
}

/** One of the answers that a question offers. */
export interface ChatInputOption {
  /** The value that an answer records. */
  id: string;
  label: string;
  description?: string;
  /** True for the option to suggest. */
  recommended?: boolean;
}

/** What every question has. */
interface ChatInputQuestionBase {
  /** The question's key in {@link ChatInputRequest.answers}. */
  id: string;
  /** A short heading. */
  title?: string;
  /** The question itself. */
  message: string;
  /** True if the request cannot be accepted without an answer to it. */
  required?: boolean;
}

/** A question that is answered with text. */
export interface ChatInputTextQuestion extends ChatInputQuestionBase {
  kind: ChatInputQuestionKind.Text;
  /** What sort of text is expected, such as `email` or `date`. */
  format?: string;
  /** The shortest length allowed. */
  min?: number;
  /** The longest length allowed. */
  max?: number;
  defaultValue?: string;
}

/** A question that is answered with a number, a whole one if `kind` is `integer`. */
export interface ChatInputNumberQuestion extends ChatInputQuestionBase {
  kind: ChatInputQuestionKind.Number | ChatInputQuestionKind.Integer;
  /**
   * The lowest answer allowed.
   *
   * @format float
   */
  min?: number;
  /**
   * The highest answer allowed.
   *
   * @format float
   */
  max?: number;
  /**
   * The answer to start from.
   *
   * @format float
   */
  defaultValue?: number;
}

/** A question that is answered with yes or no. */
export interface ChatInputBooleanQuestion extends ChatInputQuestionBase {
  kind: ChatInputQuestionKind.Boolean;
  defaultValue?: boolean;
}

/** A question that is answered by picking one option. */
export interface ChatInputSingleSelectQuestion extends ChatInputQuestionBase {
  kind: ChatInputQuestionKind.SingleSelect;
  options: ChatInputOption[];
  /** True if the user may type an answer instead. */
  allowFreeformInput?: boolean;
}

/** A question that is answered by picking any number of options. */
export interface ChatInputMultiSelectQuestion extends ChatInputQuestionBase {
  kind: ChatInputQuestionKind.MultiSelect;
  options: ChatInputOption[];
  /** True if the user may type further answers. */
  allowFreeformInput?: boolean;
  /** The fewest options to pick. */
  min?: number;
  /** The most options to pick. */
  max?: number;
}

/** Any question in a {@link ChatInputRequest}. */
export type ChatInputQuestion =
  | ChatInputTextQuestion
  | ChatInputNumberQuestion
  | ChatInputBooleanQuestion
  | ChatInputSingleSelectQuestion
  | ChatInputMultiSelectQuestion;

/**
 * The tag of {@link ChatInputAnswerValue}.
 *
 * @nonexhaustive
 */
export enum ChatInputAnswerValueKind {
  Text = "text",
  Number = "number",
  Boolean = "boolean",
  Selected = "selected",
  SelectedMany = "selected-many",
}

/** The answer to a {@link ChatInputTextQuestion}. */
export interface ChatInputTextAnswerValue {
  kind: ChatInputAnswerValueKind.Text;
  value: string;
}

/** The answer to a {@link ChatInputNumberQuestion}. */
export interface ChatInputNumberAnswerValue {
  kind: ChatInputAnswerValueKind.Number;
  /**
   * The number given, which may have a fraction.
   *
   * @format float
   */
  value: number;
}

/** The answer to a {@link ChatInputBooleanQuestion}. */
export interface ChatInputBooleanAnswerValue {
  kind: ChatInputAnswerValueKind.Boolean;
  value: boolean;
}

/** The answer to a {@link ChatInputSingleSelectQuestion}. */
export interface ChatInputSelectedAnswerValue {
  kind: ChatInputAnswerValueKind.Selected;
  /** The id of the option picked. */
  value: string;
  /** What the user typed in place of an option. */
  freeformValues?: string[];
}

/** The answer to a {@link ChatInputMultiSelectQuestion}. */
export interface ChatInputSelectedManyAnswerValue {
  kind: ChatInputAnswerValueKind.SelectedMany;
  /** The ids of the options picked. */
  value: string[];
  /** What the user typed besides. */
  freeformValues?: string[];
}

/** What the user entered for one question. */
export type ChatInputAnswerValue =
  | ChatInputTextAnswerValue
  | ChatInputNumberAnswerValue
  | ChatInputBooleanAnswerValue
  | ChatInputSelectedAnswerValue
  | ChatInputSelectedManyAnswerValue;

/**
 * The tag of {@link ChatInputAnswer}.
 *
 * @exhaustive
 */
export enum ChatInputAnswerState {
  /** The user may still change it. */
  Draft = "draft",
  Submitted = "submitted",
  Skipped = "skipped",
}

/** A question that has an answer, whether final or not. */
export interface ChatInputAnswered {
  state: ChatInputAnswerState.Draft | ChatInputAnswerState.Submitted;
  value: ChatInputAnswerValue;
}

/** A question that the user skipped. */
export interface ChatInputSkipped {
  state: ChatInputAnswerState.Skipped;
  /** Anything the user typed while skipping, such as a reason. */
  freeformValues?: string[];
}

/** Where the user has got to with one question. */
export type ChatInputAnswer = ChatInputAnswered | ChatInputSkipped;
