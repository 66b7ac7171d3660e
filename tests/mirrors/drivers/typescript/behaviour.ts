// What the corpus cannot show: narrowing, which the compiler checks, and JavaScript's own hazards.

import * as ahp from "./ahp_types/src/index.js";
import * as edges from "./edges/src/index.js";
import * as pets from "./pets/src/index.js";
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

// A discriminator's tag, which the source types as a plain string or as a whole enum

const { Bird, Cat, Dog, Fish, Newt, Pet } = pets.codecs;
same(Pet.stringify(Cat.create({ name: "c" })), '{"pet_type":"cat","name":"c"}');
same(Cat.create({ pet_type: "cat", name: "c" }).pet_type, "cat");
same([Fish, Bird, Newt].map((it) => it.create({ name: "n" }).pet_type).join(), "fish,Bird,newt");
// @ts-expect-error: two tags lead to a dog, so the caller chooses.
Dog.create({ name: "d" });
const pet = Pet.parse('{"pet_type":"cat","name":"c","lives":9}');
same(pet.pet_type === "cat" && pet.lives?.toFixed(), "9");
same(pet.pet_type === "toad" && pet.warts?.toFixed(), false);
same(Cat.stringify(Cat.parse('{"pet_type":"","name":"c"}')), '{"pet_type":"","name":"c"}');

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

const rounded = "expected an integer, got one that a double would round";
same(refusal(() => Anything.parse('{"count":-9007199254740993}')), `$.count: ${rounded}`);
same(refusal(() => Anything.parse('{"count":4503599627370497.5}')), `$.count: ${rounded}`);
same(
  refusal(() => Anything.decode({ count: 2 ** 53 })),
  "$.count: expected a safe integer, got one past 53 bits",
);
const grid = unions.codecs.Grid.parse('{"cells":[[0.10000000000000001,1.0,0.20000000000000001]]}');
same(grid.cells[0]?.join(), "0.1,1,0.2");
grid.cells[0]?.splice(2, 1, 0.5);
same(unions.codecs.Grid.stringify(grid), '{"cells":[[0.10000000000000001,1,0.5]]}');
same(unions.codecs.Grid.is({ cells: [[new unions.ExactNumber("0.10000000000000001")]] }), false);
const long = '{"a":"\\\\","b\\"":[[1,2.5],{"__proto__":1e999},-9007199254740993]}';
same(Anything.stringify({ ...Anything.parse(long) }), long);
same(Anything.stringify(Anything.parse('{"value":1e999,"value":1}')), '{"value":1}');
const { value: held } = Anything.parse('{"value":9007199254740993}');
same(edges.ExactNumber.is(held) && BigInt(held.text), 9007199254740993n);
same(Anything.stringify({ value: new edges.ExactNumber("1e-400") }), '{"value":1e-400}');
same(Anything.is({ value: { text: '1,"injected":2', exactNumber: 0n } }), false);
try {
  same(JSON.stringify(held), "9007199254740993");
} catch (error) {
  same(error instanceof TypeError && !("rawJSON" in JSON), true);
}
const exact = '{"value":[9007199254740991,"9007199254740993",1e+20,-1.5e+300]}';
same(Anything.stringify(Anything.parse(exact)), exact);
same(Anything.stringify(Anything.parse('{"count":1.0,"value":[2e0]}')), '{"count":1,"value":[2]}');
same(
  refusal(() => Versioned.parse('{"v": 1.0 , "old": ""}')),
  "$.v: expected 1 or 2, got a fraction or an exponent",
);
same(Versioned.stringify(Versioned.parse('{"v":3.0}')), '{"v":3}');
for (const whole of ["1.0", "1e0", "10E-1", "0.1e+1"]) {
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

// Each place that takes keys of a peer's choice, with no other beside it.
const byName = edges.codecs.Record;
const hidden = '"password":"hunter2"';
for (const parsed of [
  Anything.parse(`{${hidden}}`),
  Anything.parse(`{"value":[{${hidden}}]}`),
  Anything.parse(`{"count":1.0,${hidden}}`),
  byName.parse('{"byName":{"password":{"codec":"hunter2"}}}'),
  byName.parse(`{"byName":{"a":{${hidden}}}}`),
  edges.codecs.Reply.parse(`{"type":"newer",${hidden}}`),
  edges.codecs.Opaque.parse(`{"inside":{${hidden}}}`),
]) {
  same(JSON.stringify(parsed).includes("hunter2"), true);
  same(logged(parsed).includes("hunter2"), false);
}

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
