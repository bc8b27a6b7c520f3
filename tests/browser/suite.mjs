// What every test file needs: the site under a sub-path and a strict policy, a browser, and no console errors.
import assert from 'node:assert/strict';
import path from 'node:path';
import { after, test } from 'node:test';
import { serve } from '../../tools/serve.mjs';
import { App, ROOT, launch } from './app.mjs';

const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; connect-src *";

export const { url: site, server } = await serve(path.join(ROOT, 'dist'), { base: '/some/folder/', headers: { 'Content-Security-Policy': POLICY } });
export const browser = await launch();
after(async () => {
  await browser.close();
  server.close();
});

/** Opens a link in a fresh profile, and waits for what it shows. */
export async function follow(url) {
  const app = await App.visit(browser, url);
  await app.page.locator('header select, [role=alert]:visible').first().waitFor();
  await app.settled();
  return app;
}

/** Creates a link, with these options of the dialog. */
export const share = async (app, ...choices) => {
  await app.click('Share');
  for (const choice of choices) await app.page.getByLabel(choice).check();
  await app.click('Create link');
  const url = app.page.url();
  await app.page.keyboard.press('Escape');
  return url;
};

export const near = (a, b) => assert.ok(Math.abs(a.x - b.x) <= 2 && Math.abs(a.y - b.y) <= 2, `${JSON.stringify(a)} moved to ${JSON.stringify(b)}`);

export function scenario(name, steps, options) {
  test(name, { timeout: 120_000 }, async () => {
    const app = await App.visit(browser, site, options);
    try {
      await steps(app);
      assert.deepEqual(app.errors, []);
    } finally {
      await app.context.close();
    }
  });
}

/** A function that is one long chain, in a dialect that has no rules. */
export function chain(length, location = () => '') {
  const ops = Array.from({ length }, (_, i) => `  %${i + 1} = my.step${i % 7} %${i} : (f32) -> f32 ${location(i)}\n`);
  return `func.func @chain(%0: f32) -> f32 {\n${ops.join('')}  return %${length} : f32\n}\n`;
}
