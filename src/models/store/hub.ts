export interface HubFile {
  repo: string;
  path: string;
  revision?: string;
  sha256?: string;
}

/** The hub does not have the file, or will not give it to us. Trying again will not help. */
export class ModelUnavailable extends Error {}

export interface RemoteFile {
  size: number;
  /** SHA-256 for a large file, Git's blob hash for a small one. A mirror may give neither. */
  checksum: string | undefined;
}

export interface Hub {
  url(file: HubFile): string;
  describe(file: HubFile, signal: AbortSignal): Promise<RemoteFile>;
  /** Answers 206 with the bytes from `offset` on, or 200 with all of them. */
  read(file: HubFile, offset: number, signal: AbortSignal): Promise<Response>;
}

const MAX_REDIRECTS = 5;

/** Plain requests, because the hub's own library fails on mirrors that leave the ETag off a partial answer. */
export function createHub(env: NodeJS.ProcessEnv): Hub {
  const endpoint = (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const anonymous = { 'accept-encoding': 'identity' };
  const headers = env.HF_TOKEN ? { ...anonymous, authorization: `Bearer ${env.HF_TOKEN.trim()}` } : anonymous;

  function url({ repo, path, revision = 'main' }: HubFile): string {
    const segments = [...repo.split('/'), 'resolve', revision, ...path.split('/')];
    return `${endpoint}/${segments.map(encodeURIComponent).join('/')}`;
  }

  return {
    url,
    async describe(file, signal) {
      const origin = new URL(endpoint).origin;
      let address = new URL(url(file));
      // The checksum of a large file is on the hub's redirect, not on the answer of the storage behind it.
      for (let hop = 0; hop < MAX_REDIRECTS; hop++) {
        const response = await fetch(address, {
          method: 'HEAD',
          redirect: 'manual',
          headers: address.origin === origin ? headers : anonymous,
          signal,
        });
        const location = response.headers.get('location');
        const linkedSize = response.headers.get('x-linked-size');
        if (location && !linkedSize) {
          address = new URL(location, address);
          continue;
        }
        if (!location) await check(response);
        const size = linkedSize ?? response.headers.get('content-length');
        if (!size || !/^\d+$/.test(size)) throw new Error('the hub did not give its size');
        const tag = response.headers.get('x-linked-etag') ?? response.headers.get('etag');
        return { size: Number(size), checksum: tag?.match(/^(?:W\/)?"?([\da-f]{64}|[\da-f]{40})"?$/)?.[1] };
      }
      throw new Error('the hub redirected too often');
    },
    async read(file, offset, signal) {
      // `fetch` drops the token when a redirect leaves the hub.
      const response = await fetch(url(file), {
        headers: offset > 0 ? { ...headers, range: `bytes=${offset}-` } : headers,
        signal,
      });
      await check(response);
      return response;
    },
  };
}

async function check(response: Response): Promise<void> {
  if (response.ok && !response.headers.get('content-type')?.includes('text/html')) return;
  await response.body?.cancel();
  if (response.ok) throw new Error('a web page came instead of the file; this network may want you to sign in');
  const Failure = [401, 403, 404].includes(response.status) ? ModelUnavailable : Error;
  throw new Failure(`the hub answered ${response.status}`);
}
