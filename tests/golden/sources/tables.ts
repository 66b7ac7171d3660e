export const PROTOCOL_VERSION = "1.2.0-beta.1";

export enum ErrorCodes { NotFound = -32001 }

export interface ReadParams { path: string }

export interface CommandMap {
  /**
   * Reads a file.
   * @readonly
   * @throws NotFound when there is no such file.
   */
  "file/read": { params: ReadParams; result: string };
  "file/list": { params?: ReadParams; result: string[] };
}

/** @clientDispatchable */
export interface Opened { type: "opened" }
/** @since 1.1.0 */
export interface Closed { type: "closed" }
export type FileAction = Opened | Closed;
