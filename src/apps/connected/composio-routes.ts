import { z } from 'zod';
import type { Account } from '../../models/cloud/cloud-service.ts';
import { ServiceError } from '../../models/cloud/service-error.ts';
import {
  composioStatus,
  toolkitChoice,
  toolkitConnected,
  toolkitDisabled,
  toolkitSlug,
} from '../../protocol/connected.ts';
import type { Listener } from '../../server/create-listener.ts';
import { HttpError } from '../../server/http-error.ts';
import type { ConnectedConfig } from './connected-config.ts';
import { openInBrowser } from './open-in-browser.ts';
import type { Registry } from './registry.ts';

export interface ComposioParts {
  config: ConnectedConfig;
  registry: Registry;
  account(): Account;
  env: NodeJS.ProcessEnv;
}

const LINK_TIMEOUT_MS = 20_000;
const TOOLS_WAIT_MS = 10_000;

async function signInUrl(toolkit: string, account: Account): Promise<string | null> {
  const api = (await import('./composio-api.ts')).createComposioApi(account);
  try {
    return await api.signInUrl(toolkit, AbortSignal.timeout(LINK_TIMEOUT_MS));
  } catch (error) {
    if (!(error instanceof ServiceError)) throw new HttpError(504, 'Composio did not answer in time.');
    const ownersFault = error.kind === 'auth' || [400, 404, 422].includes(error.status ?? 0);
    throw new HttpError(ownersFault ? 400 : 502, error.message);
  } finally {
    await api.close();
  }
}

export function composioRoutes(app: Listener, { config, registry, account, env }: ComposioParts): void {
  app.get('/api/composio/status', { schema: { response: { 200: composioStatus } } }, () => ({
    key_set: account().apiKey !== '',
    toolkits: config.toolkits(),
  }));

  app.post(
    '/api/composio/connect',
    { schema: { body: toolkitChoice, response: { 200: toolkitConnected } } },
    async ({ body: { toolkit } }) => {
      const url = await signInUrl(toolkit, account());
      config.setToolkit(toolkit, true);
      if (url) void openInBrowser(url, env);
      await registry.settled(TOOLS_WAIT_MS, registry.find('composio', toolkit)?.connection);
      const tools_loaded = registry.find('composio', toolkit)?.entries.length ?? 0;
      return { toolkit, redirect_url: url, restart_required: false as const, tools_loaded };
    },
  );

  app.delete(
    '/api/composio/toolkits/:slug',
    { schema: { params: z.object({ slug: toolkitSlug }), response: { 200: toolkitDisabled } } },
    ({ params: { slug } }) => {
      config.setToolkit(slug, false);
      return { disabled: slug, toolkits: config.toolkits(), restart_required: false as const };
    },
  );
}
