/** A piece of a document, in reading order. A `row` is a table's, and carries its column names. An empty heading only ends the sections before it. */
export type Block = { kind: 'heading'; level: number; text: string } | { kind: 'text' | 'row'; text: string };

export const blocksToMarkdown = (blocks: Block[]): string =>
  blocks
    .map((block, index) => {
      if (block.kind === 'heading') return block.text ? `${'#'.repeat(block.level)} ${block.text}\n\n` : '---\n\n';
      return block.text + (block.kind === 'row' && blocks[index + 1]?.kind === 'row' ? '\n' : '\n\n');
    })
    .join('')
    .trim();
