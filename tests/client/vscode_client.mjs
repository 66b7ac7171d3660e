// Drives VS Code's own protocol client against a host, and prints what it saw as JSON.
import { pathToFileURL } from 'node:url';

const [folder, url] = process.argv.slice(2);
const load = (path) => import(pathToFileURL(`${folder}/vscode/src/vs/${path}.js`));
const { Emitter, Event } = await load('base/common/event');
const { URI } = await load('base/common/uri');
const { StateComponents } = await load('platform/agentHost/common/state/sessionState');
const { AgentHostProtocolClient } = await load('platform/agentHost/browser/agentHostProtocolClient');

const socket = new WebSocket(url);
const [messages, closes] = [new Emitter(), new Emitter()];
socket.onmessage = ({ data }) => messages.fire(JSON.parse(data));
socket.onclose = () => closes.fire();
await new Promise((resolve, reject) => Object.assign(socket, { onopen: resolve, onerror: reject }));
const transport = {
  onMessage: messages.event,
  onClose: closes.event,
  send: (message) => socket.send(JSON.stringify(message)),
  dispose: () => socket.close(),
};

// Logging, settings, telemetry and the like. Every call does nothing, and no event fires.
const nothing = new Proxy(function () {}, {
  get(_, key) {
    if (key === 'then' || typeof key === 'symbol') return undefined;
    return /^on[A-Z]/.test(key) ? Event.None : nothing;
  },
  apply: () => nothing,
});
const settings = {
  onDidChangeConfiguration: Event.None,
  getValue: () => undefined,
  inspect: () => ({}),
};
const trust = { isWorkspaceTrustEnabled: () => false };
const services = [nothing, nothing, settings, { telemetryLevel: 0 }, trust, nothing, nothing];
const client = new AgentHostProtocolClient(url, transport, {}, ...services);

function until(subscription, condition) {
  return new Promise((resolve) => {
    const check = () => {
      const state = subscription.verifiedValue;
      if (state && condition(state)) resolve(state);
    };
    subscription.onDidChange(check);
    check();
  });
}

function record(subscription, read) {
  const seen = [];
  const note = () => {
    const value = read(subscription.verifiedValue);
    if (value !== undefined && value !== seen.at(-1)) seen.push(value);
  };
  subscription.onDidChange(note);
  note();
  return seen;
}

const listedStatuses = [];
client.onDidNotification(({ changes }) => {
  if (changes?.status !== undefined) listedStatuses.push(changes.status);
});

await client.connect();
const uri = await client.createSession({ provider: 'scripted' });
const session = client.getSubscription(StateComponents.Session, uri, 'test').object;
const { defaultChat } = await until(session, (state) => state.defaultChat);
const chat = client.getSubscription(StateComponents.Chat, URI.parse(defaultChat), 'test').object;
await until(chat, () => true);
const chatStatuses = record(session, (state) => state.chats[0].status);
const texts = record(chat, (state) => state.activeTurn?.responseParts[0]?.content);

const message = { text: 'hello', origin: { kind: 'user' } };
const startedAt = new Date().toISOString();
client.dispatch(defaultChat, { type: 'chat/turnStarted', turnId: 't1', startedAt, message });
await until(chat, (state) => state.turns.length);
client.dispatch(defaultChat, { type: 'chat/isReadChanged', isRead: true });
await until(session, (state) => state.chats[0].status & 32);
const [listed] = await client.listSessions();

console.log(
  JSON.stringify({
    version: client.initializeResult.get().protocolVersion,
    texts,
    chatStatuses,
    listedStatuses,
    isRead: listed.chats[0].isRead,
    states: { [uri.toString()]: session.verifiedValue, [defaultChat]: chat.verifiedValue },
  }),
);
// The client leaves timers running, even when it is disposed of.
process.stdout.write('', () => process.exit());
