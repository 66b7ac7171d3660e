// Speaks the line protocol that tests/mirrors/harness.py describes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { EXACT, SUITES } from "./suites.js";

const inOwnType = (value) => JSON.stringify({ own: value }).slice('{"own":'.length, -1);
const spread = (value) => (value?.constructor === Object ? { ...value } : value);

function notesDigits(value) {
  if (typeof value !== "object" || value === null) return false;
  const isNote = (symbol) => symbol.description === "spellings";
  return Object.getOwnPropertySymbols(value).some(isNote) || Object.values(value).some(notesDigits);
}

function answer(line) {
  const [suite, type, text] = line.split("\t");
  const [codec, ...members] = SUITES[suite][type];
  let value;
  try {
    value = codec.parse(text);
  } catch (error) {
    if (error.name !== "DecodeError") throw error;
    return `refused\t${error.message}`;
  }
  const chosen = codec.memberOf?.(value);
  const variant = chosen ? members.findIndex((each) => each.name === chosen.name) : "unknown";
  const written = [codec.stringify(value)];
  if (Number(suite) === EXACT) {
    written.push(codec.stringify(spread(value)));
    const copied = codec.stringify(codec.decode(structuredClone(value)));
    for (const json of [copied, JSON.stringify(value), inOwnType(value)]) {
      // These three do not see the digits that a `number` field came with, only its double.
      if (notesDigits(value)) assert.deepEqual(JSON.parse(json), JSON.parse(text));
      else written.push(json);
    }
  }
  return written.map((json) => `ok\t${variant}\t${json}`).join("\x1e");
}

const lines = readFileSync(0, "utf8").split("\n").slice(0, -1);
process.stdout.write(lines.map((line) => `${answer(line)}\n`).join(""));
