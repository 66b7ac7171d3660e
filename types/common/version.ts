/** The protocol version that these declarations describe. */
export const PROTOCOL_VERSION = "0.10.0";

/** The versions to offer in {@link InitializeParams.protocolVersions}, newest first. */
export const SUPPORTED_PROTOCOL_VERSIONS = [
  "0.10.0",
  "0.9.0",
  "0.8.0",
  "0.7.0",
  "0.6.0",
  "0.5.2",
  "0.5.1",
] as const;
