import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { ROOT } from './app.mjs';
import { browser, chain, scenario, site } from './suite.mjs';

const SMALL = 'func.func @f(%x: f32) -> f32 {\n  %y = my.spin %x : f32\n  return %y : f32\n}\n';

scenario('the start page says what it is and opens each example', async (app) => {
  assert.match(await app.textOf('.start'), /graph.*never leave the browser/s);
  for (const [title, node] of [['A small network', 'conv2d'], ['Loops with regions', 'for'], ['A branching function', '^test'], ['A pass log', 'transpose']]) {
    await app.page.goto(site);
    await app.marked('graph-drawn', () => app.click(title));
    assert.ok((await app.texts()).includes(node), title);
    assert.equal(await app.page.getByText('Problems').count(), 0);
  }
});

scenario('takes a drop and a paste', async (app) => {
  await app.marked('graph-drawn', () => app.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], 'dropped.mlir'));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  }, SMALL));
  assert.equal(await app.textOf('.file'), 'dropped.mlir');
  await app.marked('graph-drawn', () => app.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, SMALL.replace('spin', 'turn')));
  assert.ok((await app.texts()).includes('turn'));
});

scenario('opens gzip, UTF-16 and bytecode', async (app) => {
  assert.equal((await app.open({ name: 'a.mlir.gz', text: gzipSync(SMALL) })).nodes, 1);
  assert.equal((await app.open({ name: 'b.mlir', text: Buffer.from(`\ufeff${SMALL}`, 'utf16le') })).nodes, 1);
  await app.open({ name: 'model.bin', text: readFileSync(path.join(ROOT, 'core/tests/bytecode/stablehlo.mlirbc')) });
  assert.ok((await app.query('hasDialect("stablehlo")')).matches > 0);
});

scenario('decodes any text, and words its messages', async (app) => {
  const named = (name) => `func.func @f() {\n  %y = func.call @"${name}"() : () -> f32\n  return\n}\n`;
  await app.open({ name: 'a.mlir', text: Buffer.from(`\ufeff${named('größe 層😀')}`, 'utf16le').swap16() });
  assert.ok((await app.texts()).includes('@"größe 層😀"'));
  await app.open({ name: 'b.mlir', text: Buffer.from(named('größe').replace('return', 'my.op %y ~'), 'latin1') });
  assert.ok((await app.texts()).includes('@"gr\ufffd\ufffde"'));
  assert.match(await app.textOf('.sidebar .entry'), /unexpected character "~"/);
  await app.offer({ name: 'c.mlir.gz', text: gzipSync(SMALL).fill(0, 30, 40) });
  assert.match(await app.textOf('.notice.error'), /gzip data is damaged: \w+ \w+/);
  await app.field.fill('hasOpNameLike("(a")');
  await app.field.press('Enter');
  assert.match(await app.textOf('.mistake'), /unclosed group/);
});

scenario('a scene that takes several frames to copy arrives whole', async (app) => {
  await app.open({ name: 'long.mlir', text: chain(300_000).replace(/my\.step\d( %299999 )/, 'my.last$1') });
  assert.equal((await app.marked('graph-drawn', () => app.press('g'))).nodes, 300_000);
  await app.query('last');
  assert.deepEqual((await app.texts()).filter((text) => ['last', 'return'].includes(text)), ['last', 'return']);
});

scenario('shows the type of an unknown op as a guess', async (app) => {
  await app.open({ name: 'a.mlir', text: 'my.func @f() {\n  %a = my.make : tensor<2x3xf32>\n  my.take %a\n}' });
  assert.ok((await app.texts()).includes('≈ 2×3'));
});

scenario('lists damage, shows the rest, and goes to the line', async (app) => {
  await app.open({ name: 'a.mlir', text: SMALL.replace('  return', '  %% ~~ (\n  return') });
  assert.ok((await app.texts()).includes('spin'));
  await app.click(/3:3/);
  assert.match(await app.textOf('.line.current'), /%% ~~/);
});

scenario('keeps the graph when a file is not MLIR or nests too deeply', async (app) => {
  await app.open({ name: 'good.mlir', text: SMALL });
  for (const [text, message] of [['import os\nprint("hello")\n', /not MLIR/], ['my.op {\n'.repeat(600), /nested deeper/]]) {
    await app.offer({ name: 'bad.py', text });
    await app.page.getByRole('alert').filter({ hasText: message }).waitFor();
    assert.equal((await app.query('spin')).matches, 1);
  }
});

scenario('opens and draws 500 nested regions', async (app) => {
  const { nodes } = await app.open({ name: 'deep.mlir', text: `func.func @f(%c: i1) {\n${'scf.if %c {\n'.repeat(500)}my.leaf %c\n${'}\n'.repeat(500)}return\n}` });
  assert.ok(nodes > 500);
  await app.query('leaf');
  assert.ok((await app.texts()).includes('leaf'));
});

scenario('long work can be cancelled, also by a new file', async (app) => {
  await app.open({ name: 'good.mlir', text: SMALL });
  const large = { name: 'large.mlir', text: chain(700_000) };
  await app.offer(large);
  await app.marked('graph-drawn', () => app.button('Cancel').click());
  assert.equal((await app.query('spin')).matches, 1);
  await app.offer(large);
  assert.equal((await app.open({ name: 'next.mlir', text: chain(3) })).nodes, 3);
});

test('a browser without WebAssembly or workers gets a message', async () => {
  for (const missing of ['WebAssembly', 'Worker']) {
    const page = await browser.newPage();
    await page.addInitScript((name) => delete window[name], missing);
    await page.goto(site);
    await page.getByText('needs a browser with WebAssembly and web workers').waitFor({ timeout: 10_000 });
    await page.close();
  }
});

scenario('running out of memory gives a message, and loses nothing that is open', async (app) => {
  await app.open({ name: 'good.mlir', text: SMALL });
  // The index of so many lines cannot fit in a WebAssembly memory.
  const lines = gzipSync(Buffer.alloc(10e6, '\n'));
  await app.marked('graph-drawn', () => app.offer({ name: 'blank.mlir.gz', text: Buffer.concat(Array(28).fill(lines)) }));
  assert.match(await app.textOf('.notice.error'), /ran out of memory/);
  assert.equal((await app.query('spin')).matches, 1);
  assert.equal((await app.open({ name: 'next.mlir', text: chain(3) })).nodes, 3);
});
