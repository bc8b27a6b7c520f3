import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['dist', 'target', 'cli/site', 'fuzz/target'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ['**/*.mjs'], languageOptions: { globals: globals.node } },
];
