import type { URI } from "../common/state.js";

/**
 * The `ahp-otlp:` channels on which a host publishes OpenTelemetry data. They have no state, and a
 * signal that is absent is not published.
 */
export interface TelemetryCapabilities {
  /**
   * May be an RFC 6570 template with `{level}`, the lowest severity wanted: `trace`, `debug`,
   * `info`, `warn`, `error` or `fatal`.
   */
  logs?: URI;
  /** The channel for spans. */
  traces?: URI;
  /** The channel for metric points. */
  metrics?: URI;
}
