// What a program does with the AHP mirror, as a package that it installed.

import type { StandardSchemaV1 } from "@standard-schema/spec";
import { type ActionEnvelope, ActionType, codecs, type StateAction } from "ahp-types";
import { ActionEnvelope as Envelope, ChatDeltaAction } from "ahp-types/codecs";

declare function structuredClone<T>(value: T): T;

function same(got: unknown, wanted: unknown): void {
  const [left, right] = [JSON.stringify(got), JSON.stringify(wanted)];
  if (left !== right) throw new Error(`got ${left}, not ${right}`);
}

// Decode and switch

function describe(action: StateAction): string {
  switch (action.type) {
    case ActionType.ChatDelta:
      return action.content;
    default:
      return `other: ${action.type}`;
  }
}
const delta = '{"type":"chat/delta","turnId":"t","partId":"p","content":"hi"}';
const frame = `{"channel":"c","action":${delta},"serverSeq":7}`;
const decoded = Envelope.parse(frame);
same(describe(decoded.action), "hi");
same(describe(codecs.StateAction.decode({ type: "new" })), "other: new");
same(Envelope === codecs.ActionEnvelope, true);

// Build by hand, compare and copy

const action = ChatDeltaAction.create({ turnId: "t", partId: "p", content: "hi" });
const built: ActionEnvelope = { channel: "c", action, serverSeq: 7 };
const copy = structuredClone(built);
action.content = "changed";
same(copy, decoded);
same(Envelope.stringify(copy), frame);

// Embed in a type of one's own, use as a key, and log

interface Entry extends ActionEnvelope {
  seenAt: number;
}
const entry: Entry = { ...decoded, seenAt: 1 };
same(Envelope.parse(Envelope.stringify(entry)), entry);
const counts = new Map<ActionType, number>([[ActionType.ChatDelta, 1]]);
same(counts.get(entry.action.type), 1);
same(JSON.stringify({ event: decoded }), `{"event":${frame}}`);

// Hand a codec to a library that takes any Standard Schema

function validate<Schema extends StandardSchemaV1>(schema: Schema, value: unknown) {
  const result = schema["~standard"].validate(value);
  return result as StandardSchemaV1.Result<StandardSchemaV1.InferOutput<Schema>>;
}
const valid = validate(Envelope, decoded);
same(!valid.issues && valid.value.serverSeq + 1, 8);
same(validate(Envelope, { ...decoded, action: { ...action, turnId: 1 } }), {
  issues: [{ message: "expected a string, got a number", path: ["action", "turnId"] }],
});
same(validate(Envelope, { ...decoded, 'a."b"[0]': [0, { 1: NaN }] }), {
  issues: [{ message: "expected a finite number, got NaN", path: ['a."b"[0]', 1, "1"] }],
});
same(validate(Envelope, undefined).issues?.[0]?.path, []);
