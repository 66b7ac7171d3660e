/** Time limits for one server, in seconds. */
export interface Timeouts {
  /**
   * For starting or connecting, up to and including the list of tools.
   *
   * @exclusiveMinimum 0
   * @default 30
   */
  startup?: number;
  /**
   * For one tool call, counted once the server is up.
   *
   * @exclusiveMinimum 0
   * @default 120
   */
  call?: number;
  /**
   * How long a server stays up after its last call.
   *
   * @exclusiveMinimum 0
   * @default 300
   */
  idle?: number;
}

/** What local and remote servers both have. */
interface ServerBase {
  /** The tools to offer, by the server's own names for them. Absent means all. */
  tools?: string[];
  timeouts?: Timeouts;
}

/** The user's settings. Keys that belong to other programs are ignored. */
export interface Settings {
  /** Local servers, by name. */
  mcpServers?: Record<string, LocalServer>;
}

/**
 * A program that speaks MCP on its standard input and output. `${workspace}` stands for the
 * workspace folder in `command`, `args`, `cwd` and the values of `env`.
 */
export interface LocalServer extends ServerBase {
  /** A path, or a name to look up on `PATH`. No shell reads it. */
  command: string;
  /** @sensitive */
  args?: string[];
  /**
   * Variables on top of the few that are inherited. `null` takes an inherited one away.
   *
   * @sensitive
   */
  env?: Record<string, string | null>;
  /** The variables in `env` that are no secret, whatever they look like. */
  publicEnv?: string[];
  /** The variables in `env` that are secret, whatever they look like. */
  secretEnv?: string[];
  /** The folder to run in, relative to the workspace, which is also the default. */
  cwd?: string;
  /** True keeps the entry without using it. */
  disabled?: boolean;
}

/** The content of a chat's `servers.json`. */
export interface ServersDocument {
  /** The format of the file. */
  version: 1;
  /** Remote servers, by name. */
  servers: Record<string, RemoteServer>;
}

/**
 * How a remote server is spoken to.
 *
 * @exhaustive
 */
export enum RemoteTransport {
  /** Streamable HTTP. */
  Http = "http",
  /** The older pair of an event stream and an endpoint for posts. */
  Sse = "sse",
}

/** A server behind a URL. The seal covers every other key of the entry, known or not. */
export interface RemoteServer extends ServerBase {
  /** Any part that could be a key is `***` here, and the whole URL is then in `sealed`. */
  url: string;
  transport: RemoteTransport;
  sealed: SealedHeaders;
}

/**
 * A JSON object of HTTP headers, encrypted with AES-256-GCM. Every entry has one. It holds the whole
 * URL under `:url`, if the entry hides a part of it.
 */
export interface SealedHeaders {
  /** Eight bytes in hex that tell which key made the seal. */
  keyId: string;
  /** Twelve random bytes, in base64. */
  nonce: string;
  /** The ciphertext and then the 16-byte tag, in base64. */
  data: string;
}
