// Gzips a file with Zopfli, whose output is about 5% smaller than that of `gzip -9`. Usage: node compress.mjs IN OUT
import { readFileSync, writeFileSync } from 'node:fs';
import { gzipAsync } from '@gfx/zopfli';

writeFileSync(process.argv[3], await gzipAsync(readFileSync(process.argv[2]), { numiterations: 5, blocksplittingmax: 120 }));
