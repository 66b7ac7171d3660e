import type { ActionType } from "../common/actions.js";
import type { TextRange, URI } from "../common/state.js";
import type { Annotation, AnnotationEntry, AnnotationOrigin } from "./state.js";

/**
 * Adds an annotation, or replaces the one with its id, entries and all.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface AnnotationsSetAction {
  type: ActionType.AnnotationsSet;
  annotation: Annotation;
}

/**
 * Moves, resolves or reopens an annotation. Absent fields keep their values.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface AnnotationsUpdatedAction {
  type: ActionType.AnnotationsUpdated;
  annotationId: string;
  origin?: AnnotationOrigin;
  /** The file to move it to. */
  resource?: URI;
  /** To remove a range, use {@link AnnotationsSetAction}. */
  range?: TextRange;
  resolved?: boolean;
}

/**
 * Deletes an annotation and its entries.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface AnnotationsRemovedAction {
  type: ActionType.AnnotationsRemoved;
  annotationId: string;
}

/**
 * Adds a comment to an annotation, replacing any with the same id.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface AnnotationsEntrySetAction {
  type: ActionType.AnnotationsEntrySet;
  annotationId: string;
  entry: AnnotationEntry;
}

/**
 * Deletes one comment. To delete the only one, use {@link AnnotationsRemovedAction}.
 *
 * @since 0.4.0
 * @clientDispatchable
 */
export interface AnnotationsEntryRemovedAction {
  type: ActionType.AnnotationsEntryRemoved;
  annotationId: string;
  entryId: string;
}

/** Any action that applies to {@link AnnotationsState}. */
export type AnnotationsAction =
  | AnnotationsSetAction
  | AnnotationsUpdatedAction
  | AnnotationsRemovedAction
  | AnnotationsEntrySetAction
  | AnnotationsEntryRemovedAction;
