import { type DashboardApi, dashboardApi } from './dashboard-api.ts';
import { type LocalApi, localApi } from './local-api.ts';
import { type ClientOptions, createTransport, type Transport } from './transport.ts';

export type Client = LocalApi & DashboardApi & Pick<Transport, 'send'>;

/** A client of one Beckon. It holds no connection, and never repeats a call. */
export function createClient(options: ClientOptions): Client {
  const transport = createTransport(options);
  return { ...localApi(transport), ...dashboardApi(transport), send: transport.send };
}
