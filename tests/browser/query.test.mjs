import assert from 'node:assert/strict';
import { chain, scenario } from './suite.mjs';

/** How many pixels of the graph have this colour. */
const pixels = (app, colour) => app.evaluate((colour) => {
  const canvas = document.querySelector('canvas');
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  return new Uint32Array(data.buffer).filter((pixel) => pixel === colour).length;
}, colour);
const [ROOT_RING, MEMBER_RING] = [0xff0093f5, 0xfff08c2f];

scenario('matches light up, roots differently, and the rest dims', async (app) => {
  await app.example('network.mlir');
  assert.equal(await pixels(app, ROOT_RING), 0);
  const plain = await app.find('1×1×10');
  assert.equal((await app.query('m getAllDefinitions(hasOpName("tosa.add"), 1)')).matches, 1);
  assert.ok(await pixels(app, ROOT_RING) > 100 && await pixels(app, MEMBER_RING) > 100);
  assert.notEqual((await app.find('1×1×10')).colour, plain.colour);
  assert.equal(await app.textOf('[role=status]'), '1 match');
  await app.query('');
  assert.equal((await app.find('1×1×10')).colour, plain.colour);
});

scenario('matches stay visible from afar', async (app) => {
  await app.open({ name: 'a.mlir', text: chain(20_000) });
  await app.query('%12345');
  await app.click('Fit the graph');
  assert.ok(await pixels(app, ROOT_RING) > 0);
});

scenario('next and previous reach other functions and closed regions', async (app) => {
  await app.example('branches.mlir');
  await app.query('hasOpName("arith.addi")');
  await app.click('Next match');
  assert.equal(await app.textOf('[role=status]'), '1 of 2 matches');
  await app.click('Next match');
  assert.equal(await app.shownFunction(), '@triple_plus_one');
  assert.equal(await app.textOf('[role=status]'), '2 of 2 matches');
  await app.click('Previous match');
  assert.equal(await app.shownFunction(), '@collatz');
  await app.example('loops.mlir');
  await app.toggleNode('for');
  await app.query('hasOpName("arith.addf")');
  await app.find('addf');
});

scenario('a mistake is underlined, with the signature', async (app) => {
  await app.example('network.mlir');
  await app.field.fill('getAllDefinitions(hasOpName(3), 1)');
  await app.field.press('Enter');
  assert.match(await app.textOf('.mistake'), /hasOpName\(name: String\)/);
  assert.equal(await app.page.locator('.underline u').textContent(), '3');
  assert.equal(await app.page.locator('.underline span').textContent(), 'getAllDefinitions(hasOpName(');
});

scenario('the bar completes, and offers examples and history', async (app) => {
  await app.example('network.mlir');
  await app.field.click();
  assert.equal((await app.marked('query-drawn', () => app.page.getByRole('option', { name: /Every tosa.conv2d/ }).click())).matches, 2);
  await app.field.fill('hasOpNa');
  await app.page.getByRole('option', { name: /hasOpName\(/ }).waitFor();
  await app.field.press('Tab');
  await app.page.getByRole('option', { name: 'tosa.max_pool2d' }).waitFor();
  assert.equal(await app.textOf('.signature'), 'hasOpName(name: String)');
  // Tab comes before the list has caught up with the keys.
  const completed = await app.evaluate(async () => {
    const field = document.activeElement;
    document.execCommand('insertText', false, 'max');
    field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Tab', bubbles: true }));
    while (!field.value.includes('pool')) await new Promise(requestAnimationFrame);
    return field.value;
  });
  assert.equal(completed, 'hasOpName("tosa.max_pool2d")');
  await app.field.fill('');
  await app.page.getByRole('option', { name: /tosa.conv2d.*earlier/ }).waitFor();
});

scenario('plain words search, and a place goes to its op', async (app) => {
  await app.example('network.mlir');
  assert.equal((await app.query('CONV2D block_w')).matches, 1);
  await app.query('network.mlir:13:12: error: oops');
  assert.equal(await app.textOf('.inspector h2'), 'tosa.tanh');
});

scenario('text that is nearly a query is one click from it', async (app) => {
  await app.example('network.mlir');
  for (const [typed, meant] of [['hasOpName("tanh")', 'hasOpName("tosa.tanh")'], ['!isUnused', 'not(isUnused())'], ['hasOpName(tosa.add)', 'hasOpName("tosa.add")']]) {
    await app.field.fill(typed);
    await app.field.press('Enter');
    await app.settled();
    assert.ok((await app.marked('query-drawn', () => app.click(meant))).matches > 0);
    assert.equal(await app.field.inputValue(), meant);
    assert.equal(await app.page.locator('.instead').count(), 0);
  }
});

scenario('the bar types over the brackets that it has closed, counts what it leaves out, and keeps unrun text', async (app) => {
  await app.example('network.mlir');
  await app.query('conv2d');
  await app.field.fill('hasLoca');
  await app.page.getByRole('option', { name: /hasLocation/ }).click();
  await app.page.locator('.signature').waitFor();
  await app.page.keyboard.type('x")');
  assert.equal(await app.field.inputValue(), 'hasLocation("x")');
  await app.field.press('ArrowUp');
  assert.equal(await app.field.inputValue(), 'conv2d');
  await app.field.press('ArrowDown');
  assert.equal(await app.field.inputValue(), 'hasLocation("x")');
  await app.field.fill('s');
  await app.page.getByText(/\d+ more; type on/).waitFor();
});

scenario('the depth field shows only what it will use', async (app) => {
  await app.example('network.mlir');
  await app.clickNode('tanh');
  const depth = app.page.getByLabel('Depth');
  for (const [typed, used] of [['0', '5'], ['-3', '5'], ['2.5', '2'], ['', '2'], ['12', '12'], ['1e', '1']]) {
    await depth.fill('');
    await depth.pressSequentially(typed);
    await app.marked('query-drawn', () => app.click('What feeds this'));
    assert.deepEqual([await depth.inputValue(), await app.field.inputValue()], [used, `traceBack(isOpAt(13, 12), ${used})`]);
  }
});

scenario('a pasted word or error is searched for, and the model stays open', async (app) => {
  await app.example('network.mlir');
  const paste = (text) => app.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, text);
  assert.equal((await app.marked('query-drawn', () => paste('tosa.conv2d'))).matches, 2);
  await app.marked('query-drawn', () => paste("network.mlir:13:12: error: 'tosa.tanh' op is wrong\n  %0 = tosa.tanh\n       ^\n"));
  assert.deepEqual([await app.textOf('header .file'), await app.textOf('.inspector h2')], ['network.mlir', 'tosa.tanh']);
});

scenario("a node's menu writes traces into the bar", async (app) => {
  await app.example('network.mlir');
  await app.clickNode('tanh', { button: 'right' });
  const menu = app.page.getByRole('group', { name: 'Op menu' });
  await menu.getByLabel('Depth').fill('2');
  await app.marked('query-drawn', () => menu.getByRole('button', { name: 'What feeds this' }).click());
  assert.equal(await app.field.inputValue(), 'traceBack(isOpAt(13, 12), 2)');
  await app.click('All ops like this');
  assert.equal(await app.field.inputValue(), 'hasOpName("tosa.tanh")');
});

scenario('a focus lays out only a result, and grows a hop at a time', async (app) => {
  await app.open({ name: 'a.mlir', text: chain(500) });
  await app.query('getAllDefinitions(isOpAt(100, 1), 2)');
  assert.equal((await app.marked('graph-drawn', () => app.press('o'))).nodes, 3);
  assert.equal((await app.marked('graph-drawn', () => app.clickNode('+ 1 user'))).nodes, 4);
  assert.equal((await app.marked('graph-drawn', () => app.click('Only its neighbours'))).nodes, 3);
  assert.equal((await app.marked('graph-drawn', () => app.click('Show all'))).nodes, 500);
});

scenario('Extract gives a function with captured values as arguments', async (app) => {
  await app.context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.example('loops.mlir');
  await app.query('hasOpName("scf.if")');
  await app.click('Extract');
  const text = (await app.download(() => app.click('Download'))).toString();
  assert.match(text, /^func.func @slice\(%counts: i1, %element: f32, %sum: f32\) -> f32 \{\n {2}%next = scf.if/);
  assert.equal((await app.textOf('.extracted')).trim(), text.trim());
  await app.click('Copy');
  assert.equal(await app.evaluate('navigator.clipboard.readText()'), text);
  await app.marked('graph-drawn', () => app.click('Open as graph'));
  assert.equal(await app.shownFunction(), '@slice');
  await app.marked('graph-drawn', () => app.page.goBack());
  assert.equal(await app.shownFunction(), '@best_row');
  assert.equal(await app.field.inputValue(), 'hasOpName("scf.if")');
});

scenario('Extract takes ops picked with the mouse, and can leave out weights', async (app) => {
  await app.example('network.mlir');
  await app.clickNode('clamp');
  await app.clickNode('tanh', { modifiers: ['Shift'] });
  await app.click('Extract');
  assert.deepEqual((await app.textOf('.extracted')).match(/tosa\.\w+/g), ['tosa.clamp', 'tosa.tanh']);
  await app.open({ name: 'a.mlir', text: `%w = arith.constant dense<[${'0.25, 0.5, '.repeat(9)}1.0, 2.0]> : tensor<20xf32>\n%y = math.exp %w : tensor<20xf32>` });
  await app.query('hasNumResults(1)');
  await app.click('Extract');
  await app.page.getByLabel('Turn large constants').check();
  await app.page.getByText('@slice(%w: tensor<20xf32>)').waitFor();
});
