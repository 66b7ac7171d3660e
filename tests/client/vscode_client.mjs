// Drives VS Code's own protocol client against the scripted host, and prints what it saw as JSON.
import { StateComponents, URI, client, finish, record, until } from './vscode_protocol.mjs';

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

finish({
  version: client.initializeResult.get().protocolVersion,
  texts,
  chatStatuses,
  listedStatuses,
  isRead: listed.chats[0].isRead,
  states: { [uri.toString()]: session.verifiedValue, [defaultChat]: chat.verifiedValue },
});
