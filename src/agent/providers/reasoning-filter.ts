// A tool call that a model wrote wrongly, or that its server failed to parse, is not for speaking either.
const OPENERS = ['<think>', '<thinking>', '<tool_call>'];
const CLOSERS = OPENERS.map((tag) => tag.replace('<', '</'));
const TAGS = [...OPENERS, ...CLOSERS];

interface ReasoningFilter {
  /** Returns what may be shown now. Only the possible start of a tag is held back. */
  push(piece: string): string;
  end(): string;
}

/** Removes `<think>` blocks, and the blank space before a reply, however the text is cut into pieces. */
export function createReasoningFilter(): ReasoningFilter {
  let held = '';
  let thinking = false;
  let begun = false;

  function show(text: string): string {
    if (thinking) return '';
    const shown = begun ? text : text.trimStart();
    begun ||= shown !== '';
    return shown;
  }

  function push(piece: string): string {
    let shown = '';
    for (const character of piece) {
      if (character === '<') {
        shown += show(held);
        held = '';
      }
      held += character;
      if (TAGS.includes(held)) thinking = OPENERS.includes(held);
      else if (TAGS.some((tag) => tag.startsWith(held))) continue;
      else shown += show(held);
      held = '';
    }
    return shown;
  }

  return { push, end: () => show(held) };
}
