import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { SetupError } from '../protocol/setup-error.ts';
import { isPublicAddress } from './is-public-address.ts';

/** An address that Beckon will not call. Trying again does not help. */
export class AddressRefused extends SetupError {}

export interface AddressGuard {
  /** Parses a web address, and refuses what is wrong with it on its face. */
  parse(address: string): URL;
  /** Whether the owner has allowed this host and port although it is private. */
  exempts(url: URL): boolean;
  /** The addresses of a name, if all of them are public. */
  resolve(hostname: string): Promise<LookupAddress[]>;
  /** For an address that is being saved. A name that does not resolve yet passes, since each call checks again. */
  check(address: string): Promise<void>;
}

const MAX_SAVED_BYTES = 2048;

const refusal = (host: string): AddressRefused =>
  new AddressRefused(`${host} is not a public address. To allow it, add its host:port to BECKON_PRIVATE_TARGETS.`);

const targetOf = ({ hostname, port, protocol }: URL): string =>
  `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;

/** Keeps calls to addresses that users, models or pages name out of private networks. */
export function createAddressGuard(
  privateTargets: string[],
  resolver: (hostname: string) => Promise<LookupAddress[]> = (hostname) => lookup(hostname, { all: true }),
): AddressGuard {
  const exempt = new Set(privateTargets.map((target) => target.toLowerCase()));
  const exempts = (url: URL): boolean => exempt.has(targetOf(url));
  // The parser has already turned spellings such as 127.1 and 2130706433 into the usual one.
  const literalOf = ({ hostname }: URL): string | undefined => [hostname.replace(/^\[|\]$/g, '')].find(isIP);

  function parse(address: string): URL {
    const url = URL.parse(address);
    if (!url || !['http:', 'https:'].includes(url.protocol)) {
      throw new AddressRefused('The address must start with http:// or https://.');
    }
    if (url.username || url.password) throw new AddressRefused('The address must not hold a user name or password.');
    const literal = literalOf(url);
    const isPrivate = literal ? !isPublicAddress(literal) : /(^|\.)localhost\.?$/.test(url.hostname);
    if (isPrivate && !exempts(url)) throw refusal(url.host);
    return url;
  }

  async function resolve(hostname: string): Promise<LookupAddress[]> {
    const addresses = await resolver(hostname);
    if (!addresses.every(({ address }) => isPublicAddress(address))) throw refusal(hostname);
    return addresses;
  }

  async function check(address: string): Promise<void> {
    // The parser would pass over these, but an address is stored as it was typed, and may become a queue's key.
    if (/[\p{Cc}\p{Cs}]/u.test(address) || Buffer.byteLength(address) > MAX_SAVED_BYTES) {
      throw new AddressRefused(`The address must be one line of plain text, of ${MAX_SAVED_BYTES} bytes at most.`);
    }
    const url = parse(address);
    if (exempts(url) || literalOf(url)) return;
    await resolve(url.hostname).catch((error: unknown) => {
      if (error instanceof AddressRefused) throw error;
    });
  }

  return { parse, exempts, resolve, check };
}
