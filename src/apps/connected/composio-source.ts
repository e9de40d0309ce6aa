import type { Account } from '../../models/cloud/cloud-service.ts';
import type { Source } from './source.ts';

export function composioSource(toolkit: string, account: Account): Source {
  return {
    name: toolkit,
    kind: 'composio',
    target: null,
    header_names: [],
    config: account,
    async connect({ signal, onTools }) {
      const api = (await import('./composio-api.ts')).createComposioApi(account);
      try {
        const tools = await api.tools(toolkit, signal);
        if (!tools.length) throw new Error(`Composio lists no tools for ${toolkit}.`);
        onTools(tools);
        return api.close;
      } catch (error) {
        await api.close();
        throw error;
      }
    },
  };
}
