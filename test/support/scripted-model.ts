import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { readPrompt } from '../../src/settings/read-prompt.ts';

const asks = (prompt) => (request) => request.messages[0].content === readPrompt(prompt);
export const isLearning = asks('facts/learn');
export const isSummary = asks('recall/summarise');

/**
 * A Chat Completions server that answers from a script, for the Custom provider.
 *
 * `script(request)` gets the request's body, plus `last` (its last message) and `said` (its last user text).
 * It returns a step or a list of steps, or a promise of either:
 * - a string: one token;
 * - `{ call, args }`: a tool call;
 * - a promise: wait for it; a number: wait that many milliseconds;
 * - `{ status, message }`: an HTTP error, in place of a reply.
 *
 * Learning facts and summarising chats run on timers, and so may fall into any test. Unless `memory` is set, those
 * requests reach neither the script nor `requests`.
 */
export async function startScriptedModel(script = (_request) => 'Okay.', { memory = false } = {}) {
  const model = { url: '', requests: [], script, close };
  const server = createServer(async (incoming, response) => {
    if (incoming.method !== 'POST') return response.writeHead(404).end();
    const body = await json(incoming).catch(() => undefined);
    if (!body) return;
    const said = body.messages.findLast(({ role }) => role === 'user')?.content;
    const request = { ...body, last: body.messages.at(-1), said, headers: incoming.headers, dropped: false };
    const unscripted = !memory && ((isLearning(request) && '[]') || (isSummary(request) && 'A short chat.'));
    if (!unscripted) model.requests.push(request);
    response.on('close', () => {
      request.dropped = !response.writableEnded;
    });
    const steps = [unscripted || (await model.script(request))].flat();
    const [{ status, message } = {}] = steps;
    if (status) {
      return response
        .writeHead(status, { 'content-type': 'application/json' })
        .end(JSON.stringify({ error: { message } }));
    }

    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const send = (delta, finish_reason = null, usage = undefined) =>
      response.write(`data: ${JSON.stringify({ id: 'c', choices: [{ index: 0, delta, finish_reason }], usage })}\n\n`);
    let calls = 0;
    for (const step of steps) {
      if (typeof step === 'string') send({ content: step });
      else if (step.call) {
        const call = { name: step.call, arguments: JSON.stringify(step.args ?? {}) };
        const id = `call_${model.requests.length}_${calls}`;
        send({ tool_calls: [{ index: calls++, id, type: 'function', function: call }] });
      } else await (typeof step === 'number' ? setTimeout(step) : step);
    }
    send({}, calls ? 'tool_calls' : 'stop', { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 });
    response.end('data: [DONE]\n\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  model.url = `http://127.0.0.1:${server.address().port}/v1`;

  function close() {
    server.close();
    server.closeAllConnections();
  }
  return model;
}

/** One that is closed when the current test ends. */
export async function scriptedModel(script, options = undefined) {
  const model = await startScriptedModel(script, options);
  onTestFinished(model.close);
  return model;
}

/** The environment that points Beckon at a scripted model. */
export const usingModel = (model) => ({
  BECKON_LLM_PROVIDER: 'Custom',
  BECKON_CUSTOM_BASE_URL: model.url,
  BECKON_CUSTOM_MODEL: 'scripted',
});
