import { initSync, start_worker } from './mlirscope.js';

// The first message is the module that the page has compiled.
self.onmessage = ({ data }) => {
  initSync({ module: data });
  start_worker();
};
