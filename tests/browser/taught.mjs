// Usage: node taught.mjs RULES IR EXPECTED.json. Checks what the page shows of ops once it has the rules. The JSON lists
// each op's `line`, its result `types`, and the lines of the `producers` of its operands, in order.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { scenario } from './suite.mjs';

const [rules, ir, expected] = process.argv.slice(2);

scenario('the page reads a dialect by rules that the command made', async (app) => {
  await app.open(rules, ir);
  for (const { line, types, producers } of JSON.parse(readFileSync(expected, 'utf8'))) {
    await app.query(`${line}:1`);
    const [operands, results] = (await app.textOf('.inspector')).split('\nRESULTS\n');
    assert.deepEqual([...operands.matchAll(/^← .*\nline (\d+)/gm)].map(([, number]) => Number(number)), producers);
    assert.deepEqual([...results.matchAll(/^%.*\n(.*)/gm)].map(([, type]) => type), types);
  }
});
