import type { Values } from '../settings/keys.ts';
import { askModel } from './ask-model.ts';
import type { Scope } from './audiences.ts';
import { clipToTokens } from './fit-context.ts';
import type { LanguageModel, Message, ModelRequest, ToolCall, Usage } from './language-model.ts';
import { ModelError } from './model-error.ts';
import { runTool } from './run-tool.ts';
import type { Tool } from './tool.ts';
import { mayAccess, needsApproval } from './tool-gate.ts';

export type Reply = Extract<Message, { role: 'assistant' }>;
type ToolResult = Extract<Message, { role: 'tool' }>;

/** The loop waits at each event, so whatever the reader stores before it pulls again is stored before the next step. */
export type AgentEvent =
  /** `untrusted` text may repeat other people's words, from a part of the prompt that later turns will not have. */
  | { type: 'text'; text: string; untrusted?: boolean }
  | { type: 'reply'; message: Reply; usage: Usage }
  | { type: 'tool_start'; call: ToolCall; tool: Tool }
  | { type: 'tool_result'; call: ToolCall; message: ToolResult; status: 'done' | 'failed' | 'refused' };

export interface PendingCall {
  /** With the arguments that the tool would really get. */
  call: ToolCall;
  tool: Tool;
  needsApproval: boolean;
}

export interface Loop {
  model: LanguageModel;
  /** If its messages end in calls that have no results yet, the loop begins with those. */
  request: ModelRequest;
  /** The request holds untrusted text that is not part of the history. */
  untrustedAside?: boolean;
  /** May hold more than the request offers. */
  tools: Tool[];
  scope: Scope;
  mode: () => Values['HITL_MODE'];
  maxSteps: number;
  signal: AbortSignal;
  /** Called before every tool. Resolves to true to run it, or to a sentence that tells the model why not. */
  beforeTool(pending: PendingCall): Promise<true | string>;
}

const MAX_RESULT_TOKENS = 4000;

function unansweredCalls(messages: Message[]): ToolCall[] {
  const index = messages.findLastIndex(({ role }) => role !== 'tool');
  const last = messages[index];
  return last?.role === 'assistant' ? (last.calls ?? []).slice(messages.length - 1 - index) : [];
}

async function* answerCall(loop: Loop, asked: ToolCall, tainted: boolean): AsyncIterable<AgentEvent> {
  const { scope, signal } = loop;
  const resultOf = (text: string): ToolResult => ({ role: 'tool', callId: asked.id, name: asked.name, text });
  const refusal = (text: string): AgentEvent => ({
    type: 'tool_result',
    call: asked,
    message: resultOf(text),
    status: 'refused',
  });

  const tool = loop.tools.find((candidate) => candidate.name === asked.name && mayAccess(scope, candidate));
  if (!tool) return yield refusal(`There is no tool named ${asked.name} here.`);
  if (tool.unavailable) return yield refusal(`${tool.name} was not run. ${tool.unavailable}`);
  let call: ToolCall;
  try {
    call = { ...asked, args: tool.parse(asked.args) };
  } catch (error) {
    return yield refusal(`${tool.name} was not run, because its arguments are wrong: ${(error as Error).message}`);
  }
  const mustAsk = needsApproval(tool, call.args, { scope, mode: loop.mode(), tainted });
  const permission = await loop.beforeTool({ call, tool, needsApproval: mustAsk });
  if (permission !== true) return yield refusal(permission);
  signal.throwIfAborted();

  yield { type: 'tool_start', call, tool };
  const { status, text, image } = await runTool(tool, call.args, scope);
  const message = resultOf(clipToTokens(text || 'Done.', Math.min(MAX_RESULT_TOKENS, loop.model.contextTokens / 4)));
  yield { type: 'tool_result', call, message: { ...message, untrusted: tool.untrusted, image }, status };
}

/** Asks the model, runs the tools that it calls, and asks again, until it answers without a call. */
export async function* agentLoop(loop: Loop): AsyncIterable<AgentEvent> {
  const { model, request, signal } = loop;
  const messages = [...request.messages];
  let tainted = messages.some(({ untrusted }) => untrusted);

  for (let step = 0; ; step++) {
    for (const call of unansweredCalls(messages)) {
      signal.throwIfAborted();
      for await (const event of answerCall(loop, call, tainted)) {
        if (event.type === 'tool_result') messages.push({ ...event.message, succeeded: event.status === 'done' });
        yield event;
      }
    }
    signal.throwIfAborted();
    if (step >= loop.maxSteps) {
      throw new ModelError('generic', 'The model kept calling tools and reached the limit of steps without an answer.');
    }

    const reply: Reply = { role: 'assistant', text: '' };
    let usage: Usage = { inputTokens: 0, outputTokens: 0 };
    for await (const event of askModel(model, { ...request, messages }, signal)) {
      if (event.type === 'sent') tainted = event.request.messages.some(({ untrusted }) => untrusted);
      else if (event.type === 'usage') usage = event.usage;
      else if (event.type === 'tool_call') reply.calls = [...(reply.calls ?? []), event.call];
      else {
        reply.text += event.text;
        yield { ...event, untrusted: loop.untrustedAside };
      }
    }
    messages.push(reply);
    yield { type: 'reply', message: reply, usage };
    if (!reply.calls) return;
  }
}
