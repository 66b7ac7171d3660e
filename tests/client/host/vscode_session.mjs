// Takes VS Code's own protocol client through a session on `stored_host.py`.
import { StateComponents, URI, client, finish, record, until } from '../vscode_protocol.mjs';

const connection = [];
client.onDidChangeConnectionState((state) => connection.push(state));
await client.connect();

const { values: settings } = await client.resolveSessionConfig({ provider: 'agent' });
const activeClient = { clientId: client.clientId, tools: [{ name: 'openFile' }] };
const uri = await client.createSession({ provider: 'agent', activeClient });
const session = client.getSubscription(StateComponents.Session, uri, 'test').object;
const { defaultChat } = await until(session, (state) => state.defaultChat);
const chat = client.getSubscription(StateComponents.Chat, URI.parse(defaultChat), 'test').object;
await until(chat, () => true);

const send = (type, fields) => client.dispatch(defaultChat, { type: `chat/${type}`, ...fields });
const message = (text) => ({ text, origin: { kind: 'user' } });
const start = (turnId, text) =>
  send('turnStarted', { turnId, startedAt: new Date().toISOString(), message: message(text) });
const finished = (count) => until(chat, (state) => state.turns.length === count);
const said = (state) => state.activeTurn?.responseParts[0]?.content;
const needed = async (kind) =>
  (await until(session, (state) => state.inputNeeded?.[0].kind === kind)).inputNeeded[0];

const streamed = record(chat, said);
start('t1', 'hello');
await finished(1);
const texts = [...streamed];

start('t2', 'tool');
const { toolCallId } = (await needed('toolConfirmation')).toolCall;
send('toolCallConfirmed', { turnId: 't2', toolCallId, approved: true, confirmed: 'user-action' });
const { request } = await needed('chatInput');
const answer = { state: 'submitted', value: { kind: 'text', value: 'Ada' } };
const answers = { [request.questions[0].id]: answer };
send('inputCompleted', { requestId: request.id, response: 'accept', answers });
await finished(2);

start('t3', 'hang');
await until(chat, (state) => said(state) === 'One two three');
send('turnCancelled', { turnId: 't3', duration: 5 });
await finished(3);

start('t4', 'tool');
await needed('toolConfirmation');
console.log('kill the host');
await finished(4);

send('pendingMessageSet', { kind: 'queued', id: 'q1', message: message('after the restart') });
await finished(5);
const titles = (await client.listSessions()).map((each) => each.summary);

finish({
  version: client.initializeResult.get().protocolVersion,
  texts,
  connection,
  settings,
  titles,
  uri: uri.toString(),
  session: session.verifiedValue,
  chat: chat.verifiedValue,
});
