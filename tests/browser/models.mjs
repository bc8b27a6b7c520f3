// The page on real compiler output, in the folder that MLIRSCOPE_MODELS names. `make conformance` runs this.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { scenario } from './suite.mjs';
import { wander } from './wander.mjs';

const MAX_WALKED_BYTES = 5e6;
const model = (name) => path.join(process.env.MLIRSCOPE_MODELS, name);

for (const name of readdirSync(process.env.MLIRSCOPE_MODELS).filter((name) => name !== 'shlo-1m.mlir')) {
  scenario(`${name} opens on legible nodes, with no problem, and every part of the page works on it`, async (app) => {
    await app.open(model(name));
    const drawn = await app.drawn();
    // An overview that is fitted has captions at full size.
    const legible = drawn.filter(({ scale }) => scale >= (drawn.some(({ text }) => / ops( each)?$/.test(text)) ? 0.6 : 0.8));
    assert.ok(drawn.length >= 8 && legible.length >= 8, `${legible.length} of ${drawn.length} texts on the first screen can be read`);
    assert.ok((await app.query('traceBack(hasNumOperands(2), 2)')).matches > 0);
    for (const key of ['n', 'ArrowUp', 'Enter', 's', 'p', 'Control+k', 'o', 'f', ']']) await app.press(key);
    await app.page.locator('.inspector, .line').first().waitFor();
    assert.equal(await app.page.getByRole('button', { name: /^Problems/ }).count(), 0);
    assert.equal(await app.page.getByRole('alert').count(), 0);
  });
}

const isQuick = (name) => statSync(model(name)).size < MAX_WALKED_BYTES;
for (const name of readdirSync(process.env.MLIRSCOPE_MODELS).filter(isQuick)) {
  for (let walk = 1; walk <= Number(process.env.MLIRSCOPE_WALKS ?? 1); walk++) {
    scenario(`a link shows where walk ${walk} through ${name} ends`, (app) => wander(app, [model(name)], walk * 1000 + statSync(model(name)).size % 1000));
  }
}

for (const [name, op] of [['linalg-3k.mlir', 'linalg.batch_matmul'], ['linalg.mlirbc', 'linalg.generic']]) {
  scenario(`mlir-opt accepts a slice of ${name} that the page extracts`, async (app) => {
    await app.open(model(name));
    await app.query(`getAllDefinitions(hasOpName("${op}"), 3)`);
    await app.click('Extract');
    const input = await app.download(() => app.click('Download'));
    assert.ok(execFileSync('/usr/lib/llvm-22/bin/mlir-opt', { input, encoding: 'utf8' }).includes(op));
  });
}
