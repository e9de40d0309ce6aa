import { expect, test } from 'vitest';
import { credentialsOf } from './credentials-of.ts';

test("a program's credentials are told from its other settings", () => {
  const env = { API_KEY: 'one', AUTH_ON: 'true', GIT_AUTHOR: 'Ann', DB: 'postgres://me:t%40o@db/shop', PATH: '/bin' };
  const args = ['/home/ann/keys', '--token=three', '--password', 'four', '--root', 'docs', 'a1b2c3d4e5f6g7h8i9j0'];
  expect(credentialsOf({ command: 'x', env, args })).toEqual(['one', 't%40o', 't@o', 'three', 'four', args.at(-1)]);
});

test("an address's are in its headers, query or path", () => {
  const url = 'https://mcp.example/s/a1b2c3d4e5f6g7h8i9j0/mcp?api_key=two&team=shop';
  const headers = { Authorization: 'Bearer one', 'X-Toolsets': 'issues' };
  expect(credentialsOf({ url, headers })).toEqual(['Bearer one', 'two', 'a1b2c3d4e5f6g7h8i9j0']);
});
