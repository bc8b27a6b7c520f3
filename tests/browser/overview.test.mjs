// The overview: stacks, odd copies, and what stays in sight from afar.
import assert from 'node:assert/strict';
import { chain, follow, near, scenario, share } from './suite.mjs';

const scoped = (i) => `loc("net/layer${Math.floor(i / 70)}/${i % 70 < 35 ? 'mix' : 'gate'}/step")`;
const layers = { name: 'a.mlir', text: chain(2100, scoped) };

scenario('a large function opens as its layers, and a stack steps through them under the pointer', async (app) => {
  assert.deepEqual({ ...await app.open(layers), ms: 0 }, { nodes: 1, boxes: 3, ms: 0 });
  await app.toggleNode('30 × layer0…29');
  const next = await app.find('›');
  for (const shown of ['layer1', 'layer2', 'layer3']) {
    await app.clickNode('›', { dx: 1 });
    await app.find(shown);
    near(await app.find('›'), next);
  }
  await app.find('4 of 30');
  const other = await follow(await share(app));
  await other.find('3 earlier copies');
  await other.context.close();
  await app.clickNode('Unroll');
  await app.find('Roll up');
  assert.equal((await app.marked('graph-drawn', () => app.press('g'))).nodes, 2100);
});

scenario('a closed group counts matches, opens for the next one, and can be queried and extracted', async (app) => {
  await app.open(layers);
  await app.query('hasOpName("my.step3")');
  await app.find('300');
  await app.press('n');
  await app.find('step3');
  await app.query('');
  await app.press('p');
  await app.page.getByLabel('Filter by name').fill('layer17');
  await app.click(/^layer17/);
  assert.equal(await app.textOf('.inspector h2'), 'layer17');
  await app.click('Extract');
  assert.equal((await app.download(() => app.click('Download'))).toString().match(/my\.step/g).length, 70);
  await app.page.keyboard.press('Escape');
  assert.equal((await app.marked('query-drawn', () => app.click('Query its ops'))).matches, 70);
});

scenario('one click shows how the odd copy differs, and Back undoes it', async (app) => {
  const extra = `  %extra = my.clip %850 : (f32) -> f32 ${scoped(850)}\n  %851 = my.step3 %extra`;
  await app.open({ name: 'a.mlir', text: layers.text.replace('  %851 = my.step3 %850', extra) });
  await app.clickNode('layer12 differs');
  await app.find('clip');
  assert.match(await app.textOf('.chips'), /layer12 against layer0: 1 extra op, 0 missing, 1 different/);
  assert.match(await app.textOf('.pane tr.inserted'), /my\.clip/);
  const other = await follow(await share(app));
  await other.find('clip');
  assert.match(await other.textOf('.pane tr.inserted'), /my\.clip/);
  await other.context.close();
  // Making the link was a step of its own.
  await app.page.goBack();
  await app.page.goBack();
  await app.settled();
  assert.doesNotMatch(await app.textOf('.chips'), /against/);
});

scenario('from afar titles can be read, and zooming in on nothing finds a node', async (app) => {
  await app.open(layers);
  await app.toggleNode('30 × layer0…29');
  await app.clickNode('Unroll');
  await app.press('f');
  const legible = (await app.drawn()).filter(({ scale }) => scale >= 1).map(({ text }) => text);
  assert.ok(legible.includes('30 × layer0…29') && legible.includes('layer20'), `${legible}`);

  // A long chain beside a wide row leaves most of the picture empty.
  const row = Array.from({ length: 400 }, (_, i) => `  %r${i} = my.leaf %0 : f32\n`).join('');
  await app.open({ name: 'b.mlir', text: chain(500).replace('  return', `${row}  return`) });
  await app.press('f');
  const { x, y, width, height } = await app.page.locator('canvas.graph').boundingBox();
  await app.page.mouse.move(x + width * 0.7, y + height * 0.7);
  await app.page.keyboard.down('Control');
  for (let notch = 0; notch < 24; notch++) await app.page.mouse.wheel(0, -100);
  await app.settled();
  assert.ok((await app.texts()).some((text) => /^(step|leaf)/.test(text)));
});
