// The page in windows of any size, and graphs and lists that are larger than any.
import assert from 'node:assert/strict';
import { chain, scenario } from './suite.mjs';

const box = (app, selector) => app.page.locator(selector).first().boundingBox();

for (const [width, height] of [[390, 740], [820, 700], [1024, 700]]) {
  scenario(`all of the page can be used at ${width} px`, async (app) => {
    await app.example('toy-lowering.log');
    await app.query('hasOpName("toy.mul")');
    for (const key of 'ns') await app.press(key);
    const outside = (selector) => app.evaluate((selector) => [...document.querySelectorAll(selector)]
      .filter((each) => each.checkVisibility() && (({ left, right, bottom }) => left < 0 || right > innerWidth || bottom > innerHeight)(each.getBoundingClientRect()))
      .map((each) => each.outerHTML), selector);
    assert.deepEqual(await outside('header :is(button, select, input), .strip :is(button, strong, input), .sidebar, .inspector, .pane'), []);
    const [graph, field] = [await box(app, 'canvas.graph'), await box(app, '#query')];
    assert.ok(graph.width >= 300 && graph.height >= 180 && field.width >= Math.min(width - 170, 500), JSON.stringify({ graph, field }));
    await app.find('mul');
    assert.ok(await app.evaluate(() => (({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth)(document.querySelector('.strip strong'))));
    await app.field.fill('has');
    await app.page.getByRole('listbox').waitFor();
    assert.deepEqual(await outside('.popup'), []);
    for (const name of ['Share', 'Help']) {
      await app.click(name);
      assert.deepEqual(await outside('dialog, dialog .actions button'), []);
      await app.page.keyboard.press('Escape');
    }
  }, { viewport: { width, height } });
}

scenario('panels are resized by their edges, and the selection stays in sight', async (app) => {
  await app.example('network.mlir');
  await app.clickNode('tanh');
  for (const key of 'ps') await app.press(key);
  for (const [panel, length, [dx, dy]] of [['.sidebar', 'width', [90, 0]], ['.inspector', 'width', [-90, 0]], ['.pane', 'height', [0, -90]]]) {
    const [before, edge] = [await box(app, panel), await box(app, `${panel} .splitter`)];
    const [x, y] = [edge.x + edge.width / 2, edge.y + edge.height / 2];
    await app.page.mouse.move(x, y);
    await app.page.mouse.down();
    await app.page.mouse.move(x + dx, y + dy, { steps: 3 });
    await app.page.mouse.up();
    await app.page.keyboard.press(dx > 0 ? 'ArrowRight' : 'ArrowUp');
    await app.settled();
    assert.ok(Math.abs((await box(app, panel))[length] - before[length] - 114) < 2, panel);
    await app.find('tanh');
  }
});

scenario('the minimap gives way to the selection', async (app) => {
  await app.open({ name: 'a.mlir', text: chain(300).replace('step3 %10 ', 'chosen %10 ') });
  await app.clickNode('chosen');
  const [map, node] = [await box(app, '.minimap'), await app.find('chosen')];
  await app.page.mouse.wheel(node.x - map.x - 20, node.y - map.y - 60);
  await app.settled();
  const [moved, chosen] = [await box(app, '.minimap'), await app.find('chosen')];
  assert.ok(chosen.x > map.x && chosen.y > map.y && moved.y + moved.height < chosen.y);
});

scenario('lists and the picker reach their last row', async (app) => {
  await app.open({ name: 'a.mlir', text: Array.from({ length: 1500 }, (_, i) => `func.func @f${i}() {\n my.op\n}\n`).join('') });
  await app.query('my.op');
  await app.click('Side panel');
  for (const [tab, last] of [['Outline', /^@f1499/], ['Matches', /in @f1499/]]) {
    await app.click(tab);
    await app.page.locator('.sidebar .entry').first().waitFor();
    await app.evaluate(() => { document.querySelector('.sidebar .long-list').scrollTop = 1e9; });
    await app.click(last);
    assert.equal(await app.shownFunction(), '@f1499');
  }
  await app.page.getByLabel('Function', { exact: true }).focus();
  await app.page.getByRole('option', { name: '@f1498' }).waitFor({ state: 'attached' });
});

scenario('a long graph is saved as a PNG that Safari could make, with all of it there', async (app) => {
  await app.open({ name: 'a.mlir', text: chain(1700) });
  await app.press('g');
  await app.evaluate(() => {
    const context = CanvasRenderingContext2D.prototype;
    const { fillText } = context;
    window.titles = 0;
    context.fillText = function (text, ...rest) {
      window.titles += text.startsWith('step') && !this.canvas.isConnected;
      fillText.call(this, text, ...rest);
    };
  });
  const size = (png) => [png.readUInt32BE(16), png.readUInt32BE(20)];
  const fits = ([width, height]) => width * height <= 4096 ** 2 && Math.max(width, height) <= 16_384;
  assert.ok(fits(size(await app.download(() => app.press('Control+Shift+e')))));
  assert.ok(await app.evaluate('window.titles') >= 1700);
  assert.equal(await app.page.getByRole('alert').count(), 0);
  await app.open({ name: 'b.mlir', text: chain(70_000) });
  await app.press('g');
  assert.ok(fits(size(await app.download(() => app.press('Control+Shift+e')))));
  assert.match(await app.textOf('.notice.error'), /PNG is at \d+% of full size/);
});
