/** The protocol version that these declarations describe. */
export const PROTOCOL_VERSION = "1.0.0";

/**
 * The versions to offer in {@link InitializeParams.protocolVersions}, newest first. These types fit
 * all of them. 0.10.0 is VS Code's own number for the contract of 1.0.0, and the only one that its
 * release 1.141 accepts.
 */
export const SUPPORTED_PROTOCOL_VERSIONS = ["1.0.0", "0.10.0", "0.9.0"] as const;
