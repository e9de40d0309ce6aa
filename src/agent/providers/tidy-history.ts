import type { Message, ToolCall } from '../language-model.ts';

const PORTABLE_ID = /^[\w-]{1,40}$/;

const isObject = (value: unknown): boolean => typeof value === 'object' && value !== null && !Array.isArray(value);
const joined = (...texts: string[]): string => texts.filter((text) => text.trim()).join('\n\n');

/** Another provider may have written these calls, with ids that repeat or arguments that are not an object. */
function withPortableCalls(messages: Message[]): Message[] {
  const used = new Set<string>();
  const renamed = new Map<string, string[]>();

  function portable(call: ToolCall): ToolCall {
    let id = call.id;
    for (let n = used.size; !PORTABLE_ID.test(id) || used.has(id); n++) id = `call_${n}`;
    used.add(id);
    renamed.set(call.id, [...(renamed.get(call.id) ?? []), id]);
    const name = call.name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unknown';
    return { id, name, args: isObject(call.args) ? call.args : {} };
  }

  return messages.map((message) => {
    if (message.role === 'assistant') return { ...message, calls: message.calls?.map(portable) };
    if (message.role === 'user') return message;
    return {
      ...message,
      callId: renamed.get(message.callId)?.shift() ?? message.callId,
      text: message.text.trim() || '{}',
    };
  });
}

function asPlainText(message: Message): Message {
  if (message.role === 'tool') return { role: 'user', text: `[Result of ${message.name}: ${message.text}]` };
  return { role: message.role, text: message.text };
}

/**
 * A history that providers accept: it starts with the user, and nothing is empty. With `alternate`, two user messages
 * in a row become one. Without `keepCalls`, tools' results become plain text.
 */
export function tidyHistory(
  messages: Message[],
  { keepCalls, alternate = true }: { keepCalls: boolean; alternate?: boolean },
): Message[] {
  const tidy: Message[] = [];
  for (const message of keepCalls ? withPortableCalls(messages) : messages.map(asPlainText)) {
    const hasCalls = message.role === 'assistant' && message.calls?.length;
    if (!hasCalls && !message.text.trim()) continue;
    const last = tidy.at(-1);
    if (last?.role === message.role && (message.role === 'assistant' || (message.role === 'user' && alternate))) {
      tidy[tidy.length - 1] = { ...message, text: joined(last.text, message.text) };
    } else tidy.push(message);
  }
  // Few providers take a picture in a tool's result, so the latest follows as the user's.
  const image = messages.findLast((message) => message.image)?.image;
  if (image && tidy.at(-1)?.role === 'tool') tidy.push({ role: 'user', text: 'The picture:', image });
  return tidy[0]?.role === 'user' ? tidy : [{ role: 'user', text: '…' }, ...tidy];
}
