import type { LanguageModelV4CallOptions, LanguageModelV4Message } from '@ai-sdk/provider';
import type { Message, ModelRequest } from '../language-model.ts';

function toSdkMessage(message: Message): LanguageModelV4Message {
  const { text } = message;
  if (message.role === 'user') {
    const images = [message.image ?? []]
      .flat()
      .map((data) => ({ type: 'file', mediaType: 'image/jpeg', data: { type: 'data', data } }) as const);
    return { role: 'user', content: [{ type: 'text', text }, ...images] };
  }
  if (message.role === 'tool') {
    const output = { type: 'text', value: text } as const;
    return {
      role: 'tool',
      content: [{ type: 'tool-result', toolCallId: message.callId, toolName: message.name, output }],
    };
  }
  const calls = (message.calls ?? []).map(
    ({ id, name, args }) => ({ type: 'tool-call', toolCallId: id, toolName: name, input: args }) as const,
  );
  return { role: 'assistant', content: text.trim() ? [{ type: 'text', text }, ...calls] : calls };
}

/** A request in the form that the AI SDK's providers take. `systemOptions` go with the system message. */
export function toCallOptions(
  { system, messages, tools, maxOutputTokens }: ModelRequest,
  systemOptions?: LanguageModelV4Message['providerOptions'],
): LanguageModelV4CallOptions {
  const prompt = messages.map(toSdkMessage);
  if (system.trim()) prompt.unshift({ role: 'system', content: system, providerOptions: systemOptions });
  const offered = tools.map(
    ({ name, description, parameters }) => ({ type: 'function', name, description, inputSchema: parameters }) as const,
  );
  return { prompt, maxOutputTokens, tools: offered.length ? offered : undefined };
}
