// What the corpus cannot show: narrowing, which the compiler checks, and JavaScript's own hazards.

import * as ahp from "./ahp_types/src/index.js";
import * as edges from "./edges/src/index.js";
import * as unions from "./unions/src/index.js";

function same(got: unknown, wanted: unknown): void {
  if (got !== wanted) throw new Error(`got ${String(got)}, not ${String(wanted)}`);
}

function refusal(attempt: () => unknown): string {
  try {
    attempt();
  } catch (error) {
    if (error instanceof Error && error.name === "DecodeError") return error.message;
    throw error;
  }
  throw new Error(`nothing was refused by ${attempt}`);
}

// Narrowing

function describe(reply: edges.Reply): string {
  if (reply.type === "plain") return reply.mode;
  if (reply.type !== "rich") return `unknown ${reply.type satisfies edges.UnknownString}`;
  switch (reply.format) {
    case "html":
      return reply.html;
    case "pdf":
      return reply.pages.toFixed();
    default:
      return `unknown ${(reply satisfies edges.UnknownReply).format}`;
  }
}
const { Anything, Reply, Versioned } = edges.codecs;
same(describe(Reply.decode({ type: "plain", mode: "later" })), "later");
same(describe(Reply.decode({ type: "rich", format: "pdf", pages: 2 })), "2");
same(describe(Reply.decode({ type: "rich", format: "svg" })), "unknown svg");
same(describe(Reply.decode({ type: "new" })), "unknown new");
same(describe({ type: "plain", mode: "other" as edges.UnknownString }), "other");
// @ts-expect-error: a misspelt value is not taken for an unknown one.
describe({ type: "plain", mode: "fats" });
// @ts-expect-error: nor is a known tag with a malformed body.
describe({ type: "plain" });

const versioned = Versioned.decode({ v: 2, fresh: "yes" });
same(versioned.v === 2 && versioned.fresh.length, 3);
// @ts-expect-error: version 2 is not handled.
if (versioned.v !== 1) versioned satisfies edges.UnknownVersioned;

const question = unions.codecs.Question.decode({ kind: "date" });
switch (question.kind) {
  case "text":
  case "int":
  case "real":
    throw new Error("an unknown tag was taken for a known one");
  default:
    question satisfies unions.UnknownQuestion;
}
const fit = unions.codecs.Fit.decode({ id: "a", note: "b" });
same(unions.codecs.Fit.holds(fit, unions.codecs.Sub) && fit.note?.length, 1);
same(unions.codecs.Fit.holds(fit, unions.codecs.Base), false);

// Tags

const fields = { turnId: "t", partId: "p", content: "c" };
const foreign = { ...fields, type: "other" };
same(ahp.codecs.ChatDeltaAction.create(foreign).type, "chat/delta");
// @ts-expect-error: `content` is required.
ahp.codecs.ChatDeltaAction.create({ turnId: "t", partId: "p" });

// Keys that every object inherits

const hostile = '{"toString":1,"__proto__":{"items":[],"new":true,"__proto__":{"polluted":1}}}';
same(edges.codecs.Object.stringify({ ...edges.codecs.Object.parse(hostile) }), hostile);
same(edges.codecs.Object.is({ toString: 1 }), true);
same(edges.codecs.Object.is({}), false);
same(edges.codecs.Object.is(JSON.parse('{"toString":1,"__proto__":5}')), false);
same(edges.codecs.Record.is(JSON.parse('{"byName":{"constructor":5}}')), false);
same(Reply.memberOf(Reply.decode({ type: "constructor" })), undefined);
same(JSON.stringify(edges.INHERITED), '{"__proto__":{"polluted":true}}');
same(Object.keys(edges.Map_).join(), "__proto__,a/b");
same("constructor" in edges.Map_, false);

// Numbers

const tooLarge = "expected a safe integer, got one past 53 bits";
same(
  refusal(() => Anything.parse('{"a":"\\\\","b\\"":[[1,2],{"c":"d"},-9007199254740993]}')),
  `$["b\\""][2]: ${tooLarge}`,
);
same(refusal(() => Anything.decode({ count: 2 ** 53 })), `$.count: ${tooLarge}`);
same(refusal(() => Anything.parse('{"value":1e999}')), "$.value: expected a finite number, got Infinity");
const exact = '{"value":[9007199254740991,"9007199254740993",1e+20,-1.5e+300]}';
same(Anything.stringify(Anything.parse(exact)), exact);
same(Anything.stringify(Anything.parse('{"count":1.0,"value":[2e0]}')), '{"count":1,"value":[2]}');
same(
  refusal(() => Versioned.parse('{"v": 1.0 , "old": ""}')),
  "$.v: expected 1 or 2, got a fraction or an exponent",
);
same(Versioned.stringify(Versioned.parse('{"v":3.0}')), '{"v":3}');
for (const whole of ["1.0", "1e0", "10E-1", "0.1e+1", "1.00000000000000000001"]) {
  const text = `{"cost":0.25,"note":"[0.5,","v":\n${whole}\n,"old":""}`;
  same(refusal(() => Versioned.parse(text)).endsWith("got a fraction or an exponent"), true);
  same(refusal(() => edges.codecs.Huge.parse(` ${whole} `)).endsWith("or an exponent"), true);
}
same(Versioned.parse('{"cost":0.25,"v":1,"old":"[1.0]"}').v, 1);
same(edges.Huge.Large, 9007199254740993n);

// Values that are not JSON

const cycle: unknown[] = [];
cycle.push(cycle);
for (const value of [NaN, 1n, new Date(0), new Map(), [undefined], () => 1, cycle]) {
  same(refusal(() => Anything.stringify({ value })).startsWith("$.value"), true);
  same(Anything.is({ value }), false);
}
same(Anything.stringify({ value: undefined, count: null }), '{"count":null}');
same(refusal(() => Anything.parse('{"token": secret')), "$: expected JSON, got malformed text");

// Secrets, as Node's `console.log` would show them

function logged(value: unknown): string {
  const inspect = Symbol.for("nodejs.util.inspect.custom");
  return JSON.stringify(value, (_, part) => (part?.[inspect] ? part[inspect]() : part));
}

const secretText =
  '{"resource":"r","token":"hunter2","channel":"ahp-root://","GITHUB_TOKEN":"hunter2","_meta":{"env":[{"DB_PASSWORD":"hunter2","X-Api-Key":"hunter2","privateKey":"hunter2","maxTokens":"shown","TOKEN_TTL":"shown too"}]}}';
const secret = ahp.codecs.AuthenticateParams.parse(secretText);
const unknownSecret = ahp.codecs.StateAction.parse(secretText.replace("resource", "type"));
for (const shown of [secret, unknownSecret].map(logged)) {
  same(shown.includes("hunter2"), false);
  same(shown.includes('"shown"') && shown.includes("shown too"), true);
}
same(logged(ahp.codecs.AuthenticateParams.create(secret)).includes("hunter2"), false);
same(JSON.stringify(secret), secretText);

// Depth. Without a memo, the tree would take 2 ** 499 steps.

const tree = (depth: number, leaf: string) => '{"next":'.repeat(depth) + leaf + "}".repeat(depth);
same(unions.codecs.Tree.stringify(unions.codecs.Tree.parse(tree(499, "{}"))), tree(499, "{}"));
same(refusal(() => unions.codecs.Tree.parse(tree(499, "1"))).endsWith("got a number"), true);
same(refusal(() => unions.codecs.Tree.parse(tree(100_000, "{}"))).includes("500 levels"), true);

// Tables

const params: ahp.CommandMap["subscribe"]["params"] = { channel: "ahp-root://" };
same(ahp.CommandMap.subscribe.params.decode(params).channel, "ahp-root://");
same(ahp.ERROR_CODES.get(-32601), "MethodNotFound");
same(ahp.CLIENT_DISPATCHABLE.has("chat/turnStarted"), true);
same(ahp.CLIENT_DISPATCHABLE.has("chat/delta"), false);

// A fraction does not make `parse` go through the text token by token.

const exec = RegExp.prototype.exec;
function searches(number: string): number {
  let count = 0;
  RegExp.prototype.exec = function (text) {
    count++;
    return exec.call(this, text);
  };
  unions.codecs.Empty.parse(`{"cost":${number},"rest":[${Array(1000).fill(7)}]}`);
  RegExp.prototype.exec = exec;
  return count;
}
same(searches("0.25") < 10, true);
same(searches("1.0") > 1000, true);
