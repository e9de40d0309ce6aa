// What only the owner node needs, so that `app.ts` loads it in one step, and a `--public-only` node not at all.
export { modelPickerRoutes } from './companion/model-picker-routes.ts';
export { openCompanion } from './companion/open-companion.ts';
export { openDashboard } from './dashboard/open-dashboard.ts';
export { importRoutes } from './import/import-routes.ts';
export { mcpEndpoint } from './mcp-endpoint/mcp-endpoint.ts';
export { appManifest } from './server/app-manifest.ts';
