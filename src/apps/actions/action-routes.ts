import type { Core } from '../../core.ts';
import {
  type Action,
  type ActionFields,
  action,
  actionChange,
  actionParams,
  newAction,
} from '../../protocol/actions.ts';
import { botParams } from '../../protocol/bots.ts';
import { deleted, page, pageQuery } from '../../protocol/page.ts';
import type { Listener } from '../../server/create-listener.ts';
import { HttpError } from '../../server/http-error.ts';
import type { Actions, StoredAction } from './actions.ts';
import { checkAction } from './check-action.ts';
import type { CompileSchema } from './load-schema-compiler.ts';
import { urlTemplate } from './url-template.ts';

const BLANK = {
  method: 'POST',
  parameters: { type: 'object', properties: {} },
  visitor_parameters: {},
  secret_headers: {},
};

const shown = ({ secret_headers, ...rest }: StoredAction): Action => ({
  ...rest,
  secret_header_names: Object.keys(secret_headers),
});

/** A secret belongs to the scheme, host and port that it was saved for. */
function secretsAfter(url: string, given?: Record<string, string>, before?: ActionFields): Record<string, string> {
  const sameOrigin = before && urlTemplate(before.url).origin === urlTemplate(url).origin;
  const kept = new Map(sameOrigin ? Object.entries(before.secret_headers) : []);
  const headers = Object.entries(given ?? Object.fromEntries(kept)).map(([name, value]) => {
    if (value || kept.has(name)) return [name, value || kept.get(name)];
    throw new HttpError(400, `secret_headers: ${name} needs a value, since none is stored for this host.`);
  });
  return Object.fromEntries(headers);
}

export function actionRoutes(
  app: Listener,
  actions: Actions,
  { agent, bots, http }: Core,
  loadCompiler: () => Promise<CompileSchema>,
): void {
  async function checkName(botId: string, name: string): Promise<void> {
    for (const id of new Set([botId, bots.companionId])) {
      const [tools, own] = await Promise.all([agent.catalogue(await bots.get(id)), actions.all(id)]);
      if (tools.some((tool) => tool.name === name) && !own.some((other) => other.name === name)) {
        throw new HttpError(400, `name: ${name} is one of Beckon's own tools. Choose another name.`);
      }
    }
  }

  async function checked(
    botId: string,
    fields: ActionFields,
    given?: Record<string, string>,
    before?: ActionFields,
  ): Promise<ActionFields> {
    checkAction(fields, await loadCompiler());
    await checkName(botId, fields.name);
    await http.check(fields.url);
    return { ...fields, secret_headers: secretsAfter(fields.url, given, before) };
  }

  /** Visitors keep a renamed action, and do not get a later one that takes the old name. */
  async function moveGrant({ bot_id, name }: StoredAction, to: string[]): Promise<void> {
    const granted = (await bots.get(bot_id)).visitor_tools;
    if (!granted.includes(name) || to.includes(name)) return;
    await bots.update(bot_id, { visitor_tools: granted.flatMap((tool) => (tool === name ? to : tool)) });
  }

  const [all, one] = ['/bots/:id/actions', '/bots/:id/actions/:aid'];

  app.get(
    all,
    { schema: { params: botParams, querystring: pageQuery, response: { 200: page(action) } } },
    async ({ params, query }) => {
      const { items, next_cursor } = await actions.list((await bots.get(params.id)).id, query);
      return { items: items.map(shown), next_cursor };
    },
  );

  app.post(
    all,
    { schema: { params: botParams, body: newAction, response: { 201: action } } },
    async ({ params, body }, reply) => {
      const fields = await checked(params.id, { ...BLANK, ...body }, body.secret_headers);
      return reply.code(201).send(shown(await actions.create(params.id, fields)));
    },
  );

  app.get(one, { schema: { params: actionParams, response: { 200: action } } }, async ({ params }) =>
    shown(await actions.get(params.id, params.aid)),
  );

  app.patch(
    one,
    { schema: { params: actionParams, body: actionChange, response: { 200: action } } },
    async ({ params, body }) => {
      const before = await actions.get(params.id, params.aid);
      const after = await actions.replace(
        before,
        await checked(params.id, { ...before, ...body }, body.secret_headers, before),
      );
      await moveGrant(before, [after.name]);
      return shown(after);
    },
  );

  app.delete(one, { schema: { params: actionParams, response: { 200: deleted } } }, async ({ params }) => {
    const target = await actions.get(params.id, params.aid);
    await moveGrant(target, []);
    await actions.delete(target.id);
    return { deleted: true as const, id: target.id };
  });
}
