import { standIn } from './stand-in.ts';

export const COMPOSIO_KEY = 'ak_0123456789';

const tool = (slug, description, more = {}) => ({
  slug,
  description,
  version: '20261201_00',
  no_auth: false,
  input_parameters: { type: 'object', properties: { text: { type: 'string' } } },
  ...more,
});

const NOUNS = 'issue milestone label gist release webhook branch commit runner secret team project tag badge'.split(
  ' ',
);
const VERBS = 'create delete list update lock archive restore rename transfer pin export review'.split(' ');
const TOOLKITS = {
  gmail: [tool('GMAIL_FETCH_EMAILS', 'Fetches messages.'), tool('GMAIL_SEND_EMAIL', 'Sends a message.')],
  hackernews: [tool('HACKERNEWS_GET_FRONTPAGE', 'Gets the front page.', { no_auth: true })],
  github: NOUNS.flatMap((noun) =>
    VERBS.flatMap((verb) =>
      ['repository', 'organization'].map((place) =>
        tool(`GITHUB_${verb}_${place}_${noun}`.toUpperCase(), `Will ${verb} a ${noun} of a ${place}.`),
      ),
    ),
  ),
};

/** Composio's v3.1 API, in the shapes of its SDK's types. `signIn(toolkit)` is the owner finishing OAuth. */
export async function composioStandIn() {
  const configs = [];
  const signedIn = new Set();
  const failure = (status, message) => [status, { error: { message, status } }];
  const service = await standIn(({ method, path, query, headers, body }) => {
    if (headers['x-api-key'] !== COMPOSIO_KEY) return failure(401, 'Invalid API key');
    const route = `${method} ${path.replace('/api/v3.1', '')}`;
    if (route === 'GET /tools') {
      const all = TOOLKITS[query.toolkit_slug] ?? [];
      const from = Number(query.cursor ?? 0);
      const to = from + Number(query.limit);
      return { items: all.slice(from, to), next_cursor: to < all.length ? String(to) : null };
    }
    if (route === 'GET /auth_configs') return { items: configs.filter(({ id }) => id === `ac_${query.toolkit_slug}`) };
    if (route === 'POST /auth_configs') {
      if (!TOOLKITS[body.toolkit.slug]) return failure(404, 'Toolkit not found');
      configs.push({ id: `ac_${body.toolkit.slug}` });
      return [201, { toolkit: body.toolkit, auth_config: configs.at(-1) }];
    }
    if (route === 'POST /connected_accounts/link') {
      return [201, { redirect_url: `${service.url}/link/${body.auth_config_id}` }];
    }
    const slug = route.match(/^POST \/tools\/execute\/(\w+)$/)?.[1];
    if (!slug) return failure(404, 'No such route');
    if (!signedIn.has(slug.split('_')[0])) return failure(400, `No connected account found for user ${body.user_id}`);
    if (body.arguments.text === 'fail') return { successful: false, data: {}, error: 'Mailbox full' };
    return { successful: true, data: { ran: slug }, error: null };
  });
  return Object.assign(service, { signIn: (toolkit) => signedIn.add(toolkit) });
}
