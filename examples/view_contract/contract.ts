/** The filesystem and network in which an agent program runs. */
export interface View {
  capabilities: ViewCapabilities;
}

/** What a view can do. No field has a default, so a view's author decides each one. */
export interface ViewCapabilities {
  /** Run with no workspace, on an {@link EmptyRoot}. */
  environmentNone: boolean;
  skills: boolean;
  functionTools: boolean;
  /** Return images from function tools. A request does not announce these, so none is refused. */
  functionResultImages: boolean;
  toolSearch: boolean;
  stdioMcp: boolean;
}

/** What a caller wants from a view. An absent flag is false, and an absent list is empty. */
export interface PromptRequest {
  /** Fail, instead of starting afresh, if the conversation cannot be resumed. */
  strictResume?: boolean;
  /** Ask for an {@link EmptyRoot}. Give this or `localEnvironment`. */
  disableExecutionEnvironment?: boolean;
  localEnvironment?: LocalEnvironment;
  /** The names of the tools that the caller runs itself. */
  functionTools?: string[];
  toolSearch?: boolean;
  mcpHttpServers?: HttpServer[];
}

/** A workspace, and what is installed for it. */
export interface LocalEnvironment {
  workspaceDirectory: string;
  networkAccess: "enabled" | "restricted" | "disabled";
  allowedDomains?: string[];
  /** Whether capabilities are installed. */
  capabilities?: boolean;
  /** The folder that installed capabilities were resolved into. */
  capabilityRoot?: string;
  skills?: string[];
  mcp?: InstalledMcp[];
}

export interface InstalledMcp {
  installationRoot: string;
  /** The server's package, relative to `installationRoot`. */
  packageRoot: string;
  /** @sensitive */
  bearerToken?: string;
  server: McpServer;
}

export type McpServer = HttpServer | StdioServer;

export interface HttpServer {
  type: "http";
  name: string;
  url: string;
  /** @sensitive */
  httpHeaders?: Record<string, string>;
}

export interface StdioServer {
  type: "stdio";
  name: string;
  command: string;
  args?: string[];
  /** The working folder. A relative one starts from the server's package. */
  cwd?: string;
  /** The names of secrets that the server expects in its environment. */
  envVars?: string[];
}

/**
 * The answer to a request.
 * @exhaustive
 */
export type Admission = Plan | Unsupported | InvalidRequest | HandoffRefused;

/** How to launch the agent program. It holds no credential. */
export interface Plan {
  outcome: "admitted";
  root: WorkspaceRoot | EmptyRoot;
  /** All of the program's variables. It inherits none. */
  environment: Record<string, string>;
  stdioAliases: StdioAlias[];
}

export interface WorkspaceRoot {
  kind: "workspace";
  workingDirectory: string;
}

/** A root that holds only mount points. The working folder lies in the program's home. */
export interface EmptyRoot {
  kind: "empty";
  workingDirectory: string;
  readOnly: true;
  executable: false;
}

/** The program sees only `name` and `alias`. Running the alias starts exactly this command. */
export interface StdioAlias {
  name: string;
  alias: string;
  command: string;
  args: string[];
  cwd: string;
}

/** The request is sound, but this view cannot serve it. */
export interface Unsupported {
  outcome: "unsupported";
  feature: Feature;
}

export enum Feature {
  EnvironmentNone = "environmentNone",
  Skills = "skills",
  FunctionTools = "functionTools",
  ToolSearch = "toolSearch",
  StdioMcp = "stdioMcp",
  // No view can declare the rest.
  LenientResume = "lenientResume",
  RestrictedNetwork = "restrictedNetwork",
  UnresolvedCapabilities = "unresolvedCapabilities",
}

/** No view could serve the request as it is written. */
export interface InvalidRequest {
  outcome: "invalid";
  /** The field at fault, such as `localEnvironment.mcp[0].server.name`. */
  field: string;
  reason: string;
}

/** A stdio server needs a credential, and none may be handed into a view. */
export interface HandoffRefused {
  outcome: "handoffRefused";
  server: string;
}
