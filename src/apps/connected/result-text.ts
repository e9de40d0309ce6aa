import type { CallToolResult } from '@modelcontextprotocol/client';
import { jsonOf } from './json-of.ts';

function textOf(part: CallToolResult['content'][number]): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'resource_link') return `${part.name}: ${part.uri}`;
  if (part.type === 'resource') return 'text' in part.resource ? part.resource.text : `[A file: ${part.resource.uri}]`;
  return `[An ${part.type === 'image' ? 'image' : 'audio clip'}, which cannot be shown here.]`;
}

/** An MCP result as text for the model. Throws when the tool reports a failure. */
export function resultText(
  { content = [], structuredContent, isError }: CallToolResult,
  hide: (text: string) => string,
): string {
  const text = hide(content.map(textOf).join('\n') || jsonOf(structuredContent, 'Its result'));
  if (isError) throw new Error(text || 'It gave no reason.');
  return text;
}
