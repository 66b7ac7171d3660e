// Folds one sequence per line of input with upstream's reducers, and prints every state on the way.
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const folder = process.argv[2];

for await (const line of createInterface({ input: process.stdin })) {
  const { reducer: ourName, initial, actions } = JSON.parse(line);
  const reducer = ourName === 'chatCanvas' ? 'canvas' : ourName;
  const channel = reducer.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const module = await import(pathToFileURL(`${folder}/channels-${channel}/reducer.js`));
  const states = [];
  try {
    for (const action of actions) {
      states.push(module[`${reducer}Reducer`](states.at(-1) ?? initial, action, () => {}));
    }
  } catch (error) {
    // `Date` could not read or write a time. The list of states ends before this action.
    if (!(error instanceof RangeError)) throw error;
  }
  console.log(JSON.stringify(states));
}
