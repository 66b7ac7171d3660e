// Each limit is inclusive. A length counts UTF-16 code units, as JavaScript's `length` does.

/** The longest `requestId` of a canvas command, in UTF-16 code units. */
export const CANVAS_REQUEST_ID_MAX_LENGTH = 256;

/** The longest `canvasType`, `instanceId`, `extensionId` or `sourceId`, in UTF-16 code units. */
export const CANVAS_IDENTITY_FIELD_MAX_LENGTH = 256;

/** How many keys each `properties` map of an inline schema may have. */
export const CANVAS_SCHEMA_MAX_PROPERTIES = 64;

/** How many `properties` maps an inline schema may nest, counting its own. */
export const CANVAS_SCHEMA_MAX_DEPTH = 4;

/** How many actions a canvas, or a kind of canvas, may declare. */
export const CANVAS_MAX_DECLARED_ACTIONS = 64;

/** The longest `input` of an open or an invocation, in UTF-16 code units of compact JSON. */
export const CANVAS_INPUT_MAX_LENGTH = 65536;

/** The longest `result` of an invocation, in UTF-16 code units of compact JSON. */
export const CANVAS_RESULT_MAX_LENGTH = 65536;
