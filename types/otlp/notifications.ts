import type { URI } from "../common/state.js";

/** Parameters of `otlp/exportLogs`. */
export interface OtlpExportLogsParams {
  /** The channel from {@link TelemetryCapabilities.logs}. */
  channel: URI;
  /** An `ExportLogsServiceRequest`, in OTLP's JSON encoding. */
  payload: Record<string, unknown>;
}

/** Parameters of `otlp/exportTraces`. */
export interface OtlpExportTracesParams {
  /** The channel from {@link TelemetryCapabilities.traces}. */
  channel: URI;
  /** An `ExportTraceServiceRequest`, in OTLP's JSON encoding. */
  payload: Record<string, unknown>;
}

/** Parameters of `otlp/exportMetrics`. */
export interface OtlpExportMetricsParams {
  /** The channel from {@link TelemetryCapabilities.metrics}. */
  channel: URI;
  /** An `ExportMetricsServiceRequest`, in OTLP's JSON encoding. */
  payload: Record<string, unknown>;
}
