// The Agent Host Protocol, one folder per channel. The protocol, with its names and shapes, is
// Microsoft's: https://github.com/microsoft/agent-host-protocol. The descriptions are this project's.

export * from "./common/version.js";
export * from "./common/state.js";
export * from "./common/actions.js";
export * from "./common/commands.js";
export * from "./common/resource.commands.js";
export * from "./common/notifications.js";
export * from "./common/errors.js";
export * from "./common/methods.messages.js";
export * from "./common/messages.js";

export * from "./root/state.js";
export * from "./root/actions.js";
export * from "./root/commands.js";
export * from "./root/notifications.js";

export * from "./session/state.js";
export * from "./session/input.state.js";
export * from "./session/customization.state.js";
export * from "./session/mcp.state.js";
export * from "./session/actions.js";
export * from "./session/commands.js";

export * from "./chat/state.js";
export * from "./chat/message.state.js";
export * from "./chat/input.state.js";
export * from "./chat/background.state.js";
export * from "./chat/tool-call.state.js";
export * from "./chat/tool-call.actions.js";
export * from "./chat/properties.actions.js";
export * from "./chat/actions.js";
export * from "./chat/commands.js";

export * from "./chat-canvas/state.js";
export * from "./chat-canvas/actions.js";

export * from "./terminal/state.js";
export * from "./terminal/actions.js";
export * from "./terminal/commands.js";

export * from "./changeset/state.js";
export * from "./changeset/actions.js";
export * from "./changeset/commands.js";

export * from "./annotations/state.js";
export * from "./annotations/actions.js";

export * from "./resource-watch/state.js";
export * from "./resource-watch/actions.js";
export * from "./resource-watch/commands.js";

export * from "./automation/state.js";
export * from "./automation/policy.state.js";
export * from "./automation/actions.js";
export * from "./automation/commands.js";

export * from "./automation-run/state.js";
export * from "./automation-run/actions.js";

export * from "./canvas/state.js";
export * from "./canvas/actions.js";
export * from "./canvas/commands.js";
export * from "./canvas/limits.js";

export * from "./otlp/state.js";
export * from "./otlp/notifications.js";
