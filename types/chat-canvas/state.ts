import type { URI } from "../common/state.js";

/** An entry of {@link ChatState.canvases}. */
export interface CanvasReference {
  /** The channel that holds its {@link ChatCanvasState}. */
  resource: URI;
}

/**
 * A live page that an extension shows beside a chat. This is the canvas of AHP 1.0, which upstream
 * calls `CanvasState`; here that name belongs to the earlier draft, {@link CanvasState}.
 *
 * @channel ahp-canvas:
 * @stability 1.0 - Early development
 */
export interface ChatCanvasState {
  /** Chosen by whoever opened the canvas. */
  instanceId: string;
  /** The extension that serves it. */
  extensionId: string;
  /** A name for that extension, to show the user. */
  extensionName?: string;
  /** Which of the extension's kinds of canvas it is. */
  canvasId: string;
  title?: string;
  /** A short phrase for how it is doing. */
  status?: string;
  /**
   * Where a 1.0.0 host says the page is. Absent while nothing serves it. Never log or store it.
   *
   * @sensitive
   */
  url?: string;
  /**
   * What later hosts send in place of `url`. Fetch it with `resourceRead` if it is out of reach.
   *
   * @sensitive
   */
  uri?: URI;
}
