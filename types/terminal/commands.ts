import type { BaseParams } from "../common/commands.js";
import type { URI } from "../common/state.js";
import type { TerminalClaim } from "./state.js";

/** Parameters of `createTerminal`. Subscribe afterwards to see the output. */
export interface CreateTerminalParams extends BaseParams {
  /** The URI that the new terminal is to have. */
  channel: URI;
  /** Who holds it at first. */
  claim: TerminalClaim;
  /** Its first title. */
  name?: string;
  /** The directory to start in. */
  cwd?: URI;
  /** Width, in characters. */
  cols?: number;
  /** Height, in lines. */
  rows?: number;
}

/** Parameters of `disposeTerminal`. `channel` is the terminal to close. */
export interface DisposeTerminalParams extends BaseParams {}
