import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { AddressRefused, createAddressGuard } from './address-guard.ts';
import { createGuardedHttp } from './guarded-http.ts';
import { isPublicAddress } from './is-public-address.ts';
import { readBody } from './read-body.ts';

const resolvingTo =
  (...addresses) =>
  async () =>
    addresses.map((address) => ({ address, family: 4 }));

test('only global unicast addresses are public', () => {
  const closed =
    `0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.0.0.8 192.168.1.1 198.18.0.1 224.0.0.1
    240.0.0.1 255.255.255.255 :: ::1 ::ffff:8.8.8.8 64:ff9b::808:808 fc00::1 fe80::1 ff02::1 2001::1 2001:db8::1
    2002:808:808::1 4000::1 nonsense`.split(/\s+/);
  expect(closed.filter(isPublicAddress)).toEqual([]);
  expect(['8.8.8.8', '172.32.0.1', '2606:4700::1'].every(isPublicAddress)).toBe(true);
});

test.each([
  'http://127.1/',
  'http://2130706433/',
  'http://0x7f.0.0.1/',
  'http://[::ffff:127.0.0.1]/',
  'http://app.localhost./',
  'http://mixed.example/',
])('%s is refused, with the way to allow it', (address) =>
  expect(createAddressGuard([], resolvingTo('8.8.8.8', '10.0.0.1')).check(address)).rejects.toThrow(
    /BECKON_PRIVATE_TARGETS/,
  ),
);

test.each(['a\0b', 'a\nb', '\ud800', 'Ж'.repeat(1500)])('an address that cannot be stored is refused (%#)', (path) =>
  expect(createAddressGuard([], resolvingTo('8.8.8.8')).check(`https://shop.example/${path}`)).rejects.toThrow(
    'one line',
  ),
);

test('an exemption covers one host and port', async () => {
  const guard = createAddressGuard(['NAS.lan:80'], resolvingTo('10.0.0.1'));
  await expect(guard.check('http://nas.lan/hook')).resolves.toBeUndefined();
  await expect(guard.check('http://nas.lan:81/hook')).rejects.toThrow(AddressRefused);
  await expect(guard.check('file:///etc/hosts')).rejects.toThrow(/http/);
});

test('the address that would be dialled is checked, on every hop', async () => {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.url);
    const location = { '/near': '/page', '/far': `http://rebound.example:${port}/hidden` }[request.url];
    response.writeHead(location ? 302 : 200, location && { location }).end('0123456789');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const http = createGuardedHttp(createAddressGuard([`127.0.0.1:${port}`], resolvingTo('127.0.0.1')));
  onTestFinished(() => http.close().then(() => void server.close()));
  const get = (path, redirects) =>
    http.fetch(`http://127.0.0.1:${port}${path}`, { signal: AbortSignal.timeout(30_000), redirects });

  expect((await get('/near', 0)).status).toBe(302);
  expect(await readBody(await get('/near', 1), 4)).toEqual({ bytes: Buffer.from('0123'), cut: true });
  await expect(get('/far', 1)).rejects.toThrow(AddressRefused);
  expect(seen).not.toContain('/hidden');
});
