// The baseline's schemas describe only what the two payloads hold.

import { readFileSync } from "node:fs";
import * as codecs from "ahp-types/codecs";
import Ajv from "ajv";

const [string, number, boolean] = ["string", "number", "boolean"].map((type) => ({ type }));
const array = (items) => ({ type: "array", items });
const object = (required, optional = {}) => ({
  type: "object",
  properties: { ...required, ...optional },
  required: Object.keys(required),
});
const union = (tag, members) => ({
  type: "object",
  discriminator: { propertyName: tag },
  oneOf: Object.entries(members).map(([name, rest]) => object({ [tag]: { const: name }, ...rest })),
});

const origin = union("kind", { user: {} });
const text = { anyOf: [string, object({ markdown: string })] };
const content = union("type", {
  terminal: { resource: string, title: string },
  text: { text: string },
});
const toolCall = union("status", {
  completed: {
    toolCallId: string,
    toolName: string,
    displayName: string,
    invocationMessage: text,
    toolInput: string,
    confirmed: string,
    success: boolean,
    pastTenseMessage: text,
    content: array(content),
  },
});
const part = union("kind", {
  reasoning: { id: string, content: string },
  markdown: { id: string, content: string },
  toolCall: { toolCall },
});
const attachments = array(union("type", { resource: { label: string, uri: string } }));
const turn = object(
  {
    id: string,
    message: object({ text: string, origin }, { attachments }),
    responseParts: array(part),
    state: string,
  },
  {
    startedAt: string,
    duration: number,
    usage: object({}, { inputTokens: number, outputTokens: number, model: string }),
  },
);
const SCHEMAS = {
  ActionEnvelope: object({
    channel: string,
    action: union("type", { "chat/delta": { turnId: string, partId: string, content: string } }),
    serverSeq: number,
  }),
  ChatState: object(
    { resource: string, title: string, status: number, modifiedAt: string, turns: array(turn) },
    { origin },
  ),
};

function baseline(schema) {
  const validate = new Ajv({ discriminator: true }).compile(schema);
  function checked(value) {
    if (!validate(value)) throw new Error(JSON.stringify(validate.errors));
    return value;
  }
  return {
    parse: (json) => checked(JSON.parse(json)),
    stringify: (value) => JSON.stringify(checked(value)),
  };
}

const [side, type, file, count] = process.argv.slice(2);
const codec = side === "ahpgen" ? codecs[type] : baseline(SCHEMAS[type]);
const json = readFileSync(file, "utf8");
let value, written;

function time(operation, call) {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  for (let left = Number(count); left > 0; left--) call();
  const { user, system } = process.cpuUsage(cpu);
  return `${operation} ${(performance.now() - start) / 1e3} ${(user + system) / 1e6}`;
}

const WARM_UP = 3;
for (let batch = 0; batch < WARM_UP + 5; batch++) {
  const decode = time("decode", () => (value = codec.parse(json)));
  const encode = time("encode", () => (written = codec.stringify(value)));
  if (batch >= WARM_UP) console.log(`${decode}\n${encode}`);
}
console.log(written);
