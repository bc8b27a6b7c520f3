import init, { start_page } from './mlirscope.js';

try {
  await init();
  start_page(new URL('worker.js', import.meta.url).href);
} catch {
  document.getElementById('unsupported').hidden = false;
}
