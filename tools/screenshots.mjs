// Remakes the pictures in docs/images from the built site, its examples and a model that JAX makes.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { App, ROOT, launch } from '../tests/browser/app.mjs';
import { serve } from './serve.mjs';

/** @type {Record<string, ['light' | 'dark', (app: App) => Promise<unknown>]>} */
const PICTURES = {
  overview: ['light', async (app) => {
    const folder = mkdtempSync(path.join(tmpdir(), 'mlirscope-'));
    execFileSync('python3', [path.join(ROOT, 'tests/conformance/architectures.py'), folder]);
    await app.open(path.join(folder, 'experts-train-locs.mlir'));
    rmSync(folder, { recursive: true });
    await app.press('p');
    await app.toggleNode('26 × jvp(layer0…25)');
    await app.press('f');
    await app.evaluate(() => document.activeElement.blur());
  }],
  query: ['light', async (app) => {
    await app.example('network.mlir');
    await app.query('getAllDefinitions(hasOpName("tosa.add"), 2)');
    await app.clickNode('add');
  }],
  regions: ['dark', async (app) => {
    await app.example('loops.mlir');
    await app.press('s');
    await app.query('traceBack(hasOpName("arith.addf"), 1)');
    await app.press('p');
    await app.click('Census');
  }],
  blocks: ['light', async (app) => {
    await app.example('branches.mlir');
    await app.click('Fit the graph');
  }],
  passes: ['light', async (app) => {
    await app.example('toy-lowering.log');
    for (let step = 0; step < 7; step++) await app.press(']');
    await app.click('Diff as text');
    await app.press('c');
  }],
};

const { url, server } = await serve(path.join(ROOT, 'dist'));
const browser = await launch();
for (const [name, [colorScheme, prepare]] of Object.entries(PICTURES)) {
  const app = await App.visit(browser, url, { colorScheme, viewport: { width: 1280, height: name === 'overview' ? 1100 : 800 } });
  await prepare(app);
  await app.page.screenshot({ path: path.join(ROOT, 'docs/images', `${name}.png`) });
}
await browser.close();
server.close();
