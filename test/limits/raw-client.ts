import { connect } from 'node:net';
import { onTestFinished } from 'vitest';

/** A bare connection, which is closed when the test ends. `closed` gives all that was received. */
export function rawClient(url, text = '') {
  const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => {});
  onTestFinished(() => void socket.destroy());
  const client = {
    socket,
    received: '',
    closed: new Promise((resolve) => socket.on('close', () => resolve(client.received))),
  };
  socket.setEncoding('latin1').on('data', (more) => {
    client.received += more;
  });
  socket.write(text);
  return client;
}

export const head = (line, ...headers) => [`${line} HTTP/1.1`, 'host: 127.0.0.1', ...headers, '', ''].join('\r\n');

export const jsonHead = (line, length) => head(line, 'content-type: application/json', `content-length: ${length}`);
