import { defineConfig } from 'vite';

export default defineConfig({
  root: import.meta.dirname,
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    // The pages' content security policy allows no data: addresses.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      // The pages take only types and constants from the protocol, so its schemas, and zod with them, can go.
      treeshake: { manualPureFunctions: ['z', 'revealedSecret'] },
      // The icons are marked "use client", which means nothing outside a server-rendered app.
      checks: { moduleLevelDirective: false },
    },
  },
});
