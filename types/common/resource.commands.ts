import type { BaseParams } from "./commands.js";
import type { URI } from "./state.js";

/**
 * How bytes are written in a JSON string.
 *
 * @exhaustive
 */
export enum ContentEncoding {
  /** Suits any content, and is the only choice for binary data. */
  Base64 = "base64",
  /** The string is the text itself. */
  Utf8 = "utf-8",
}

/**
 * What a URI turned out to name.
 *
 * @nonexhaustive
 */
export enum ResourceType {
  File = "file",
  Directory = "directory",
  Symlink = "symlink",
}

/**
 * Where a write puts its data, and what {@link ResourceWriteParams.position} counts from.
 *
 * @exhaustive
 */
export enum ResourceWriteMode {
  /** Cut the file off `position` bytes from its start, then write there. */
  Truncate = "truncate",
  /** Splice the data in `position` bytes before the end, atomically. */
  Append = "append",
  /** Splice the data in `position` bytes from the start, keeping what follows. */
  Insert = "insert",
}

/** Parameters of `resourceRead`. */
export interface ResourceReadParams extends BaseParams {
  channel: "ahp-root://";
  /** A file, or the address in a {@link ContentRef}. */
  uri: string;
  /** A preference only: check {@link ResourceReadResult.encoding}. */
  encoding?: ContentEncoding;
  /**
   * How many bytes to skip. A receiver may ignore it: check {@link ResourceReadResult.size}.
   *
   * @integer
   * @minimum 0
   */
  position?: number;
  /**
   * The most bytes wanted. Absent means all the rest.
   *
   * @integer
   * @minimum 0
   */
  length?: number;
}

/** The content of a resource. */
export interface ResourceReadResult {
  /** The content, written as `encoding` says. */
  data: string;
  encoding: ContentEncoding;
  /** The MIME type. */
  contentType?: string;
  /**
   * Bytes in the whole resource. Absent if no range was applied, so that `data` is all of it.
   *
   * @integer
   * @minimum 0
   */
  size?: number;
}

/** Parameters of `resourceWrite`. A missing file is created, a missing folder is not. */
export interface ResourceWriteParams extends BaseParams {
  channel: "ahp-root://";
  uri: URI;
  /** The content, written as `encoding` says. */
  data: string;
  encoding: ContentEncoding;
  /** The MIME type. */
  contentType?: string;
  /** True to fail rather than touch a file that exists. */
  createOnly?: boolean;
  /** Absent means `truncate`. */
  mode?: ResourceWriteMode;
  /** An offset in bytes, read according to `mode`. Absent means 0. */
  position?: number;
  /** Write only if the file still has this {@link ResourceResolveResult.etag}. */
  ifMatch?: string;
}

/** The data was written. */
export interface ResourceWriteResult {}

/** Parameters of `resourceList`. */
export interface ResourceListParams extends BaseParams {
  channel: "ahp-root://";
  /** The directory to list. */
  uri: URI;
}

/** One child of a directory. */
export interface DirectoryEntry {
  /** The last segment of its path. */
  name: string;
  type: "file" | "directory";
}

/** The contents of a directory, one level deep. */
export interface ResourceListResult {
  entries: DirectoryEntry[];
}

/** Parameters of `resourceCopy`. */
export interface ResourceCopyParams extends BaseParams {
  channel: "ahp-root://";
  source: URI;
  destination: URI;
  /** True to protect an existing destination, which is otherwise overwritten. */
  failIfExists?: boolean;
}

/** The copy was made. */
export interface ResourceCopyResult {}

/** Parameters of `resourceMove`. */
export interface ResourceMoveParams extends BaseParams {
  channel: "ahp-root://";
  source: URI;
  destination: URI;
  /** True to protect an existing destination, which is otherwise overwritten. */
  failIfExists?: boolean;
}

/** The resource was moved. */
export interface ResourceMoveResult {}

/** Parameters of `resourceDelete`. */
export interface ResourceDeleteParams extends BaseParams {
  channel: "ahp-root://";
  uri: URI;
  /** Must be true to delete a directory that has anything in it. */
  recursive?: boolean;
}

/** The resource was deleted. */
export interface ResourceDeleteResult {}

/** Parameters of `resourceResolve`, which also serves as the test for existence. */
export interface ResourceResolveParams extends BaseParams {
  channel: "ahp-root://";
  uri: URI;
  /** False to describe a link itself instead of its target. Absent means true. */
  followSymlinks?: boolean;
}

/** Facts about a resource, much as `stat` gives them. */
export interface ResourceResolveResult {
  /** The real location, once any links have been followed. */
  uri: URI;
  type: ResourceType;
  /** In bytes. A directory may have none. */
  size?: number;
  /** When it last changed, in ISO 8601. */
  mtime?: string;
  /** When it was created, in ISO 8601. */
  ctime?: string;
  /** The receiver's guess at the MIME type. */
  contentType?: string;
  /** An opaque version, for {@link ResourceWriteParams.ifMatch}. */
  etag?: string;
}

/** Parameters of `resourceMkdir`. Missing parents are made too. */
export interface ResourceMkdirParams extends BaseParams {
  channel: "ahp-root://";
  uri: URI;
}

/** The directory exists now, whether or not it did before. */
export interface ResourceMkdirResult {}

/** Parameters of `resourceRequest`. With neither flag set, it asks to read. */
export interface ResourceRequestParams extends BaseParams {
  channel: "ahp-root://";
  uri: URI;
  /** True to ask for read access. */
  read?: boolean;
  /** True to ask for write access. */
  write?: boolean;
}

/** Access was granted. The receiver may take it back later. */
export interface ResourceRequestResult {}
