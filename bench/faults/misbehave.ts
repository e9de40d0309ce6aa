import type { ServerResponse } from 'node:http';

/** `break` starts a 200 and cuts it. `trickle` sends a good reply slowly, and `stall` a head that never ends. */
export type Trouble = 'hang' | 'reset' | 'error' | 'break' | 'trickle' | 'stall';

const DRIP_MS = 100;
const DRIP_CHARACTERS = 25;

function drip(response: ServerResponse, write: () => unknown): void {
  const timer = setInterval(write, DRIP_MS);
  response.once('close', () => clearInterval(timer));
}

/** Answers 200 with this body, unless there is trouble. */
export function misbehave(response: ServerResponse, trouble: Trouble | undefined, type: string, body: string): void {
  const { socket } = response;
  if (!socket || trouble === 'hang') return;
  if (trouble === 'reset') return void socket.resetAndDestroy();
  if (trouble === 'error') return void response.writeHead(500).end();
  if (trouble === 'stall') {
    socket.write('HTTP/1.1 200 OK\r\nX-Slow: ');
    drip(response, () => socket.write('.'));
    return;
  }
  response.writeHead(200, { 'content-type': type });
  if (trouble === undefined) return void response.end(body);
  if (trouble === 'break') return void response.write(body.slice(0, body.length / 3), () => socket.destroy());
  let rest = body;
  drip(response, () => {
    if (rest) response.write(rest.slice(0, DRIP_CHARACTERS));
    else response.end();
    rest = rest.slice(DRIP_CHARACTERS);
  });
}
