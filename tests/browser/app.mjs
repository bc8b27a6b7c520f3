// Drives the built site in Chromium, for the tests, the benchmark and the pictures in the docs.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const ROOT = path.resolve(path.dirname(fileURLToPath(import.meta.url)), '../..');

/** A browser that can reach loopback and nothing else. */
export function launch() {
  const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name)))
    .find(existsSync);
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic',
    '--no-first-run', '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'];
  return chromium.launch({ executablePath, args });
}

/** In the page: keeps the texts of the graph's last frame, with their colours and places on screen. */
function recordTexts() {
  const context = CanvasRenderingContext2D.prototype;
  const { resetTransform, fillText } = context;
  window.drawn = [];
  context.resetTransform = function () {
    if (this.canvas.matches('.graph')) window.drawn = [];
    resetTransform.call(this);
  };
  context.fillText = function (text, x, y, ...rest) {
    if (this.canvas.matches('.graph')) {
      const box = this.canvas.getBoundingClientRect();
      const at = this.getTransform().transformPoint({ x, y });
      const [left, top] = [at.x / devicePixelRatio, at.y / devicePixelRatio];
      if (left >= 0 && top >= 0 && left < box.width && top < box.height) {
        window.drawn.push({ text, colour: this.fillStyle, x: box.x + left, y: box.y + top, scale: this.getTransform().a });
      }
    }
    fillText.call(this, text, x, y, ...rest);
  };
}

/** One tab in a fresh profile. */
export class App {
  errors = [];
  requests = [];

  static async visit(browser, url, { records = true, ...options } = {}) {
    const app = new App();
    app.context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
    app.page = await app.context.newPage();
    app.page.setDefaultTimeout(15_000);
    app.page.on('pageerror', (error) => app.errors.push(error.message));
    app.page.on('console', (message) => message.type() === 'error' && app.errors.push(message.text()));
    app.context.on('request', (request) => app.requests.push(request));
    app.devtools = await app.context.newCDPSession(app.page);
    if (records) await app.page.addInitScript(recordTexts);
    await app.page.goto(url);
    await app.page.waitForSelector('input[type=file]', { state: 'attached' });
    return app;
  }

  /** Playwright's own `evaluate` needs `eval`, which the page forbids. */
  async evaluate(code, argument) {
    const expression = typeof code === 'string' ? code : `(${code})(${JSON.stringify(argument)})`;
    const { result, exceptionDetails } = await this.devtools.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  /** Does something, and returns the detail of the next mark of this name, with the time until then. */
  async marked(name, action = async () => {}) {
    await this.evaluate((name) => {
      let start = performance.now();
      for (const type of ['change', 'keydown', 'click']) addEventListener(type, () => { start = performance.now(); }, { capture: true, once: true });
      const timeout = new Promise((_, reject) => setTimeout(reject, 45_000, new Error(`no ${name} mark`)));
      const next = new Promise((resolve) => new PerformanceObserver((list, observer) => {
        const [mark] = list.getEntriesByName(`mlirscope:${name}`);
        if (!mark) return;
        observer.disconnect();
        resolve({ ...mark.detail, ms: mark.startTime - start });
      }).observe({ type: 'mark' }));
      window.nextMark = Promise.race([next, timeout]);
    }, name);
    await action();
    return this.evaluate('window.nextMark');
  }

  /** Waits until the worker has answered and the answer is drawn. */
  async settled() {
    await this.evaluate(async () => {
      const frame = () => new Promise(requestAnimationFrame);
      do { await frame(); } while (document.querySelector('[aria-busy=true]'));
      await frame();
      await frame();
    });
  }

  offer(...files) {
    const described = files.map((file) => (typeof file === 'string' ? file : { name: file.name, mimeType: 'text/plain', buffer: Buffer.from(file.text) }));
    return this.page.locator('input[type=file]').setInputFiles(described);
  }

  async open(...files) {
    const mark = await this.marked('graph-drawn', () => this.offer(...files));
    await this.settled();
    return mark;
  }

  example(name) {
    return this.open(path.join(ROOT, 'assets/examples', name));
  }

  get field() {
    return this.page.getByRole('textbox', { name: 'Query' });
  }

  async query(text) {
    await this.field.fill(text);
    const mark = await this.marked('query-drawn', () => this.field.press('Enter'));
    await this.settled();
    return mark;
  }

  button(name) {
    return this.page.getByRole('button', { name }).first();
  }

  async click(name) {
    await this.button(name).click();
    await this.settled();
  }

  async press(key) {
    await this.page.locator('canvas.graph').press(key);
    await this.settled();
  }

  drawn() {
    return this.evaluate('window.drawn');
  }

  async texts() {
    return (await this.drawn()).map(({ text }) => text);
  }

  /** The first text on screen, from the top, that reads so. */
  async find(text) {
    const found = (await this.drawn()).filter((each) => each.text === text).sort((a, b) => a.y - b.y)[0];
    if (!found) throw new Error(`"${text}" is not on screen, only ${await this.texts()}`);
    return found;
  }

  async clickNode(text, { dx = 12, ...options } = {}) {
    const { x, y } = await this.find(text);
    const box = await this.page.locator('canvas.graph').boundingBox();
    await this.page.locator('canvas.graph').click({ position: { x: x + dx - box.x, y: y - 4 - box.y }, ...options });
    await this.settled();
  }

  toggleNode(text) {
    return this.clickNode(text, { dx: -9 });
  }

  textOf(selector) {
    return this.page.locator(selector).first().innerText();
  }

  shownFunction() {
    return this.evaluate(() => document.querySelector('select').selectedOptions[0].text.split(' ')[0]);
  }

  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), action()]);
    return readFile(await download.path());
  }
}
