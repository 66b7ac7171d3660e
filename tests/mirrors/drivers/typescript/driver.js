// Speaks the line protocol that tests/mirrors/harness.py describes.

import { readFileSync } from "node:fs";
import { SUITES } from "./suites.js";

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
  return `ok\t${variant}\t${codec.stringify(value)}`;
}

const lines = readFileSync(0, "utf8").split("\n").slice(0, -1);
process.stdout.write(lines.map((line) => `${answer(line)}\n`).join(""));
