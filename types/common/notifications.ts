import type { StateAction } from "./actions.js";
import type { ProtectedResourceMetadata, URI } from "./state.js";

/** Parameters of `unsubscribe`. */
export interface UnsubscribeParams {
  /** The channel to stop following. */
  channel: URI;
}

/** Parameters of `dispatchAction`. The verdict comes back as an {@link ActionEnvelope}. */
export interface DispatchActionParams {
  /** The channel whose state the action applies to. */
  channel: URI;
  /** The client's own counter, echoed in {@link ActionOrigin.clientSeq}. */
  clientSeq: number;
  action: StateAction;
}

/**
 * Why the host wants a token.
 *
 * @nonexhaustive
 */
export enum AuthRequiredReason {
  /** It has not been given one. */
  Required = "required",
  /** The one it had no longer works. Get a new one; do not resend it. */
  Expired = "expired",
}

/** Parameters of `auth/required`. The client answers by calling `authenticate`. */
export interface AuthRequiredParams {
  /** The subscription that is held up. */
  channel: URI;
  resource: ProtectedResourceMetadata;
  reason?: AuthRequiredReason;
}
