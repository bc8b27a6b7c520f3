import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { follow, scenario } from './suite.mjs';

const openLog = (app) => app.marked('passes-analysed', () => app.example('toy-lowering.log'));
const before = 'func.func @f(%x: f32) -> f32 {\n %a = math.exp %x : f32\n %b = math.sin %a : f32\n %c = math.cos %b : f32\n return %c : f32\n}\n';

scenario('the timeline lists, filters and steps', async (app) => {
  await openLog(app);
  await app.settled();
  assert.equal(await app.page.locator('.pass').count(), 14);
  assert.match(await app.page.locator('.pass').nth(2).innerText(), /CSE.*−1.*~1.*builtin.module.*7 ops/s);
  await app.page.getByLabel('Hide passes').check();
  await app.page.locator('.pass.idle').first().waitFor({ state: 'detached' });
  await app.page.getByLabel('Filter by pass').fill('cse');
  await app.settled();
  assert.equal(await app.page.locator('.pass').count(), 2);
  await app.page.getByRole('group', { name: /Dumps/ }).press('ArrowDown');
  await app.settled();
  assert.equal(await app.textOf('.strip strong'), '3 of 14: CSE');
});

scenario('changes are marked, and the selected op stays in place', async (app) => {
  await openLog(app);
  await app.press(']');
  await app.clickNode('mul');
  const place = await app.find('mul');
  await app.press(']');
  const { x, y } = await app.find('mul');
  assert.deepEqual([x, y], [place.x, place.y]);
  for (const sign of ['−', '~']) await app.find(sign);
  assert.match(await app.textOf('.inspector'), /Changed by this pass.*operand 1.*Modified by ShapeInference.*Modified by CSE.*Erased by ToyToAffineLowering/is);
  await app.click('Diff as text');
  assert.match(await app.textOf('tr.erased'), /toy.transpose/);
  assert.match(await app.textOf('tr.modified'), /toy.mul %1, %2.*toy.mul %1, %1/s);
});

scenario('a query finds the pass that introduced an op, and a link shows it', async (app) => {
  await openLog(app);
  await app.query('hasOpName("scf.for")');
  await app.page.getByRole('button', { name: 'Disappears: 11' }).waitFor();
  await app.click('First appears');
  assert.match(await app.textOf('.strip strong'), /LowerAffine/);
  await app.click('Share');
  await app.click('Create link');
  const other = await follow(app.page.url());
  assert.match(await other.textOf('.strip strong'), /LowerAffine/);
  assert.equal(await other.textOf('.stepper'), await app.textOf('.stepper'));
  await other.find('for');
});

scenario('the lowering view counts what is still illegal', async (app) => {
  await openLog(app);
  for (let i = 0; i < 3; i++) await app.press(']');
  await app.click(/^Lowering/);
  for (const dialect of ['affine', 'arith', 'func', 'memref']) await app.page.getByRole('checkbox', { name: dialect }).check();
  await app.page.getByRole('button', { name: /^toy.print/ }).waitFor();
  assert.match(await app.textOf('.lowering'), /tensor\s*-3 by this pass/);
  await app.page.getByLabel('Excepted ops').fill('toy.print');
  await app.page.getByRole('button', { name: /^toy.print/ }).waitFor({ state: 'detached' });
  for (let i = 0; i < 8; i++) await app.press(']');
  await app.page.getByRole('button', { name: /unrealized_conversion_cast/ }).waitFor();
});

scenario('two files show their difference, and any two dumps can be compared', async (app) => {
  const after = before.replace(' %c = math.cos %b', ' %n = math.log %b : f32\n %c = math.cos %n');
  await app.open({ name: 'v10.mlir', text: after }, { name: 'v9.mlir', text: before });
  assert.equal((await app.query('isInserted()')).matches, 1);
  assert.equal((await app.query('isModified()')).matches, 1);
  assert.equal((await app.marked('graph-drawn', () => app.press('c'))).nodes, 3);
  await app.open({ name: '1.mlir', text: before }, { name: '2.mlir', text: after }, { name: '3.mlir', text: after });
  await app.press(']');
  await app.press(']');
  assert.equal((await app.query('isInserted()')).matches, 0);
  await app.page.getByLabel('Compare with').fill('1');
  await app.page.getByLabel('Compare with').press('Enter');
  await app.page.getByText('1 match', { exact: true }).waitFor();
});

scenario('a dropped folder of dumps opens in the order of its passes', async (app) => {
  const folder = mkdtempSync(path.join(tmpdir(), 'mlirscope-'));
  mkdirSync(path.join(folder, 'func_func_f'));
  const dump = (pass, text) => `// -----// IR Dump After ${pass} (x) //----- //\n${text}`;
  writeFileSync(path.join(folder, 'func_func_f/0_10_late.mlir'), dump('Late', before.replace('sin', 'tan')));
  writeFileSync(path.join(folder, 'func_func_f/0_2_early.mlir'), dump('Early', before));
  await app.marked('passes-analysed', async () => {
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      await app.devtools.send('Input.dispatchDragEvent', { type, x: 500, y: 400, data: { items: [], files: [folder], dragOperationsMask: 1 } });
    }
  });
  await app.settled();
  assert.match(await app.textOf('.long-list'), /1\. Early.*2\. Late\s*\+1\s*−1/s);
});
