import type { ChatRequest, Tool } from './chat-request.ts';
import type { HistoryItem } from './engine-types.ts';
import { readParagraphs } from './read-paragraphs.ts';

export interface Layout {
  history: HistoryItem[];
  /** The tools that the template lists before the chat. */
  head: Tool[];
  /** Every tool that the model is shown, there or in `history`. */
  callable: Tool[];
}

interface ToolPlaces {
  /** Makes these the tools at the head of the prompt. */
  settle(tools: Tool[]): void;
  place(request: ChatRequest): Layout;
}

/**
 * Tools come and go with the topic, and a template lists them before the chat, all of which would then be read again.
 * So the head of the prompt stays as it is, and a tool that comes later is described beside the message that brought it.
 */
export function createToolPlaces(): ToolPlaces {
  const [heading] = readParagraphs('more-tools');
  let head: Tool[] = [];
  let later = new Map<string, { tool: Tool; asked: string }>();

  function settle(tools: Tool[]): void {
    head = tools;
    later = new Map();
  }

  function place({ history, tools, asked = '' }: ChatRequest): Layout {
    if (!tools.length) return { history, head: [], callable: [] };
    if (!head.length) settle(tools);
    head = head.map((tool) => tools.find(({ name }) => name === tool.name) ?? tool);
    // A message is joined to its notes only while it is the latest.
    const indexOf = (words: string): number =>
      history.findIndex((item) => item.type === 'user' && item.text.endsWith(words));
    later = new Map([...later].filter(([, place]) => indexOf(place.asked) >= 0));
    for (const tool of tools) {
      if (!head.includes(tool)) later.set(tool.name, { tool, asked: later.get(tool.name)?.asked ?? asked });
    }
    const byMessage = Map.groupBy(later.values(), (place) => indexOf(place.asked));
    const described = history.map((item, index) => {
      const lines = byMessage.get(index)?.map(({ tool }) => JSON.stringify(tool));
      return lines && item.type === 'user' ? { ...item, text: [heading, ...lines, '', item.text].join('\n') } : item;
    });
    return { history: described, head, callable: [...head, ...[...later.values()].map(({ tool }) => tool)] };
  }

  return { settle, place };
}
