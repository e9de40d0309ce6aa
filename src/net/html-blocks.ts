import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { DomUtils } from 'htmlparser2';
import type { Block } from './blocks.ts';
import { tableBlocks } from './table-blocks.ts';

const names = (list: string): Set<string> => new Set(list.split(' '));

// What is merely `hidden` stays: that is how the answers in an accordion or a tab wait to be shown.
const UNREAD = names(
  'title script noscript style template svg canvas iframe object nav datalist textarea dialog audio video',
);
const UNREAD_ROLES = names('navigation search menu menubar dialog alertdialog');
const BREAKING = names(
  'address article aside blockquote caption center details div dl fieldset figcaption figure footer form header hr main ol p section table tr ul',
);
const LINES = names('br dd dt li option summary');
const SPACED = names('button label td th');
const MAX_SPAN = 200;

const childrenNamed = (parent: Element, ...wanted: string[]): Element[] =>
  parent.children.filter(isTag).filter(({ name }) => wanted.includes(name));

const inlineText = (element: Element): string =>
  htmlBlocks(element.children)
    .map(({ text }) => text)
    .join(' ')
    .replace(/\s+/g, ' ');

const spanOf = (value: string | undefined): number => Math.min(MAX_SPAN, Math.max(1, Math.trunc(Number(value)) || 1));

/** Undefined for a table that only lays the page out. */
function readTable(table: Element): Block[] | undefined {
  const rows = childrenNamed(table, 'tr', 'thead', 'tbody', 'tfoot')
    .flatMap((child) => (child.name === 'tr' ? child : childrenNamed(child, 'tr')))
    .map((row) => ({ inHead: (row.parent as Element).name === 'thead', cells: childrenNamed(row, 'td', 'th') }));
  const laysOut =
    table.attribs.role === 'presentation' ||
    rows.every(({ cells }) => cells.length < 2) ||
    DomUtils.existsOne(({ name }) => /^(table|h[1-3])$/.test(name), table.children);
  if (laysOut) return undefined;

  const heads = rows.findIndex(({ inHead, cells }) => !inHead && cells.some(({ name }) => name === 'td'));
  const grid: string[][] = rows.map(() => []);
  for (const [top, { cells }] of rows.entries()) {
    let left = 0;
    for (const cell of cells) {
      while (grid[top]?.[left] !== undefined) left++;
      const [text, width] = [inlineText(cell), spanOf(cell.attribs.colspan)];
      const repeats = cells.length > 1 && heads > 0;
      for (const row of grid.slice(top, top + spanOf(cell.attribs.rowspan))) {
        for (let step = 0; step < width; step++) row[left + step] = step === 0 || repeats ? text : '';
      }
    }
  }
  const namesRows = rows[0]?.cells[0]?.name === 'th' && rows[0].cells.length === 2;
  const headerRows = heads > 0 ? grid.slice(0, heads).filter((row) => row.some(Boolean)).length : undefined;
  return [
    ...htmlBlocks(childrenNamed(table, 'caption')),
    ...tableBlocks(grid, headerRows ?? (namesRows ? 0 : undefined)),
  ];
}

/** The readable text of parsed HTML, without its navigation and scripts. */
export function htmlBlocks(nodes: AnyNode[]): Block[] {
  const blocks: Block[] = [];
  let pending = '';
  let marker = '';

  function flush(): void {
    const text = pending
      .split('\n')
      .flatMap((line) => line.replace(/\s+/g, ' ').trim() || [])
      .join('\n');
    if (text) blocks.push({ kind: 'text', text });
    pending = '';
  }

  function add(more: Block[]): undefined {
    flush();
    for (const block of more) if (block.text) blocks.push(block);
  }

  function write(text: string): undefined {
    if (text.trim()) [pending, marker] = [pending + marker, ''];
    pending += text.replace(/\s+/g, ' ');
  }

  function visit(node: AnyNode, number: number): undefined {
    if (isText(node)) return write(node.data);
    if (!isTag(node) || UNREAD.has(node.name) || UNREAD_ROLES.has(node.attribs.role ?? '')) return;
    const { name, attribs } = node;
    if (/^h[1-6]$/.test(name)) return add([{ kind: 'heading', level: Number(name[1]), text: inlineText(node) }]);
    if (name === 'pre') return add([{ kind: 'text', text: DomUtils.textContent(node).trim() }]);
    const table = name === 'table' && readTable(node);
    if (table) return add(table);

    // A price that is struck out must not read as the current one.
    const mark = name === 'del' || name === 's' ? '~~' : SPACED.has(name) ? ' ' : '';
    const edge = (): void => {
      if (BREAKING.has(name)) flush();
      else pending += LINES.has(name) ? '\n' : mark;
    };
    edge();
    if (name === 'li') marker = (node.parent as Element).name === 'ol' ? `${number}. ` : '- ';
    if (name === 'sup' && /\d$/.test(pending.slice(-1))) pending += '^';
    if (name === 'img' && attribs.alt) write(` ${attribs.alt} `);
    let item = Number(attribs.start) || 1;
    for (const child of node.children) visit(child, isTag(child) && child.name === 'li' ? item++ : 0);
    if (name === 'li') marker = '';
    edge();
  }

  for (const node of nodes) visit(node, 1);
  flush();
  return blocks;
}
