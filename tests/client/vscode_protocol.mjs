// VS Code's own protocol client, for scripts that are run as `node SCRIPT PACKAGE_FOLDER URL`.
import { pathToFileURL } from 'node:url';

const [folder, url] = process.argv.slice(2);
const load = (path) => import(pathToFileURL(`${folder}/vscode/src/vs/${path}.js`));
const { Emitter, Event } = await load('base/common/event');
export const { URI } = await load('base/common/uri');
export const { StateComponents } = await load('platform/agentHost/common/state/sessionState');
const { AgentHostProtocolClient } = await load('platform/agentHost/browser/agentHostProtocolClient');

// The client calls this again for each reconnect.
function makeTransport() {
  const [messages, closes] = [new Emitter(), new Emitter()];
  let socket;
  return {
    onMessage: messages.event,
    onClose: closes.event,
    connect: () =>
      new Promise((resolve, reject) => {
        socket = new WebSocket(url);
        socket.onmessage = ({ data }) => messages.fire(JSON.parse(data));
        socket.onclose = () => closes.fire();
        socket.onopen = resolve;
        socket.onerror = () => reject(new Error('cannot connect'));
      }),
    send: (message) => socket.send(JSON.stringify(message)),
    dispose: () => socket?.close(),
  };
}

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
export const client = new AgentHostProtocolClient(url, makeTransport, {}, ...services);

export function until(subscription, condition) {
  return new Promise((resolve) => {
    const check = () => {
      const state = subscription.verifiedValue;
      if (state && condition(state)) resolve(state);
    };
    subscription.onDidChange(check);
    check();
  });
}

export function record(subscription, read) {
  const seen = [];
  const note = () => {
    const value = read(subscription.verifiedValue);
    if (value !== undefined && value !== seen.at(-1)) seen.push(value);
  };
  subscription.onDidChange(note);
  note();
  return seen;
}

export function finish(seen) {
  // The client leaves timers running, even when it is disposed of.
  process.stdout.write(`${JSON.stringify(seen)}\n`, () => process.exit());
}
