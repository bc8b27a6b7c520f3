// The main job and links in Firefox and WebKit, through WebDriver. `make conformance` runs this under Xvfb.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { after, test } from 'node:test';
import { Builder, By, Key } from 'selenium-webdriver';
import { waitForServer } from 'selenium-webdriver/http/util.js';
import { serve } from '../../tools/serve.mjs';
import { ROOT } from './app.mjs';

const ENGINES = {
  Firefox: ['geckodriver', { browserName: 'firefox', 'moz:firefoxOptions': { args: ['-headless'], prefs: { 'network.dns.disabled': true } } }],
  WebKit: ['WebKitWebDriver', { browserName: 'MiniBrowser' }],
};
const { url: site, server } = await serve(path.join(ROOT, 'dist'));
after(() => server.close());

async function start(context, program, capabilities) {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const service = spawn(program, [`--port=${port}`], { stdio: 'ignore' });
  let driver;
  context.after(async () => {
    await driver?.quit();
    service.kill();
  });
  await waitForServer(`http://127.0.0.1:${port}`, 20_000);
  driver = await new Builder().usingServer(`http://127.0.0.1:${port}`).withCapabilities(capabilities).build();
  return driver;
}

for (const [name, engine] of Object.entries(ENGINES)) {
  test(`${name} opens, queries, walks, extracts, shares and reloads`, { timeout: 120_000 }, async (context) => {
    const driver = await start(context, ...engine);
    const textOf = (selector) => driver.executeScript('return document.querySelector(arguments[0])?.textContent ?? ""', selector);
    const shows = (selector, pattern) => driver.wait(async () => pattern.test(await textOf(selector)), 20_000, `${selector} does not show ${pattern}`);
    const find = async (locator) => driver.wait(async () => (await driver.findElements(locator))[0], 20_000, `there is no ${locator}`);
    const click = async (label) => (await find(By.xpath(`//button[not(@disabled) and (.="${label}" or @aria-label="${label}")]`))).click();
    const type = async (selector, ...keys) => (await find(By.css(selector))).sendKeys(...keys);
    const openFile = async () => {
      await find(By.css('input[type=file]'));
      await driver.executeScript(`const transfer = new DataTransfer(), input = document.querySelector('input[type=file]');
        transfer.items.add(new File([arguments[0]], 'loops.mlir'));
        input.files = transfer.files;
        input.dispatchEvent(new Event('change', { bubbles: true }));`, readFileSync(path.join(ROOT, 'assets/examples/loops.mlir'), 'utf8'));
    };
    const visit = async (url) => {
      await driver.get('about:blank');
      await driver.get(url);
    };

    await visit(site);
    await openFile();
    await type('#query', 'hasOpName("scf.if")', Key.ENTER);
    await shows('.stepper', /^1 match/);
    const colours = `const { width, height } = arguments[0];
      return new Set(new Uint32Array(arguments[0].getContext('2d').getImageData(0, 0, width, height).data.buffer)).size`;
    // The count can be there a frame before the graph is.
    await driver.wait(async () => await driver.executeScript(colours, await find(By.css('canvas.graph'))) > 20, 20_000, 'the canvas stays blank');
    await click('Next match');
    await shows('.inspector h2', /scf.if/);
    await driver.actions().sendKeys(Key.ARROW_DOWN).perform();
    await shows('.inspector h2', /scf.yield/);
    await driver.navigate().refresh();
    await shows('.start', /Open loops.mlir again/);
    await openFile();
    await shows('.inspector h2', /scf.yield/);
    await click('Extract');
    await shows('.extracted', /^func.func @slice.*scf.if/s);
    await click('Close');
    await click('Source pane');
    await click('Share');
    await click('Create link');
    await find(By.css('[aria-label="The link"]'));
    await visit(await driver.getCurrentUrl());
    await shows('.line.current', /scf.yield/);
    await shows('.stepper', /^1 match/);

    for (const line of readFileSync(path.join(ROOT, 'tests/browser/links.txt'), 'utf8').split('\n').filter((line) => /^\d/.test(line))) {
      const [, selected, fragment] = line.split(' ');
      await visit(`${site}#${fragment}`);
      await shows('.inspector h2', new RegExp(`^${selected}$`));
    }
    assert.equal(await textOf('.notice.error'), '');
  });
}
