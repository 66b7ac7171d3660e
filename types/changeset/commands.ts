import type { BaseParams } from "../common/commands.js";
import type { ContentRef, StringOrMarkdown, TextRange, URI } from "../common/state.js";

/**
 * The tag of {@link ChangesetOperationTarget}.
 *
 * @nonexhaustive
 */
export enum ChangesetOperationTargetKind {
  /** One file. */
  Resource = "resource",
  /** Some lines of one file. */
  Range = "range",
}

/**
 * The file or lines to run an operation on. `side` picks the old or the new version of the file.
 * With `nonce`, a host may refuse to act if {@link ChangesetFile.nonce} has changed since.
 */
export type ChangesetOperationTarget =
  | {
      kind: ChangesetOperationTargetKind.Resource;
      resource: URI;
      side?: "before" | "after";
      nonce?: string;
    }
  | {
      kind: ChangesetOperationTargetKind.Range;
      resource: URI;
      side?: "before" | "after";
      range: TextRange;
      nonce?: string;
    };

/** Parameters of `invokeChangesetOperation`. What it changes arrives as actions. */
export interface InvokeChangesetOperationParams extends BaseParams {
  /** The changeset's channel. */
  channel: URI;
  operationId: string;
  /** Must fit one of {@link ChangesetOperation.scopes}. Absent means the whole changeset. */
  target?: ChangesetOperationTarget;
}

/** Something to show the user after an operation, such as a new pull request. */
export interface ChangesetOperationFollowUp {
  content: ContentRef;
  /** True to open it in another program, such as a browser. */
  external?: boolean;
}

/** The host took the operation on. It can still fail later. */
export interface InvokeChangesetOperationResult {
  /** A note for the user. */
  message?: StringOrMarkdown;
  followUp?: ChangesetOperationFollowUp;
}
