// Preloaded into the server. Each request to it is answered with the main thread's longest stall since the last, in ms.
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

const TICK_MS = 2;

// The inference processes must not load it too.
delete process.env.NODE_OPTIONS;

let [longest, tickAt] = [0, performance.now()];
function tick(): void {
  longest = Math.max(longest, performance.now() - tickAt - TICK_MS);
  tickAt = performance.now();
}
setInterval(tick, TICK_MS).unref();

const server = createServer((_request, response) => {
  tick();
  response.end(String(longest));
  longest = 0;
});
server.on('connection', (socket) => socket.unref());
server.unref().listen(0, '127.0.0.1', () => {
  writeFileSync(`${process.env.HOME}/stall.port`, String((server.address() as AddressInfo).port));
});
