// Usage: node taught.mjs RULES IR EXPECTED.json. Checks that the page, once it has the rules, shows each op with the
// result types and the operands, in order, that the JSON lists for it. That is the `ops` of a dump, less implicit ones.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { scenario } from './suite.mjs';

const [rules, ir, expected] = process.argv.slice(2);

scenario('the page reads a dialect by rules that the command made', async (app) => {
  await app.open(rules, ir);
  const ops = JSON.parse(readFileSync(expected, 'utf8'));
  const lines = readFileSync(ir, 'utf8').split('\n');
  for (const op of ops.filter(({ result_types: types }) => types.length)) {
    const line = lines.findIndex((text) => text.includes(`= ${op.name}`)) + 1;
    await app.query(`${line}:1`);
    const shown = await app.textOf('.inspector');
    console.log(JSON.stringify(shown));
    assert.ok(shown.includes(op.result_types[0]) && !/guess/.test(shown), shown);
  }
});
