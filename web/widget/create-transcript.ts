import type { ChatMessage, Source } from '../../src/protocol/support.ts';
import { createTimeFormat } from '../shared/create-time-format.ts';
import { isWebAddress, splitText } from '../shared/split-text.ts';
import type { Chat } from './create-chat.ts';
import { type Child, element } from './element.ts';
import { icon } from './icon.ts';
import type { Words } from './words.ts';

export interface Part {
  root: HTMLElement;
  render(): void;
}

const link = (href: string, ...children: Child[]): HTMLElement =>
  element('a', { href, target: '_blank', rel: 'noopener noreferrer nofollow' }, ...children);

function bubble(text: string, markdown = false): HTMLElement {
  const pieces = splitText(text, markdown).map(({ kind, text }) => {
    if (kind === 'link') return link(text, text);
    return kind === 'strong' ? element('strong', {}, text) : text;
  });
  return element('p', { class: 'bubble', dir: 'auto' }, ...pieces);
}

function sourceItem({ title, url }: Source): HTMLElement {
  const label = [icon('page'), element('span', {}, title)];
  return element('li', { title }, isWebAddress(url) ? link(url, ...label) : element('span', {}, ...label));
}

function speakerOf({ role, operator }: Pick<ChatMessage, 'role' | 'operator'>, words: Words): string {
  return role === 'visitor' ? words.you : (operator ?? words.assistant);
}

function happening({ text, operator }: ChatMessage, words: Words): string {
  if (text === 'joined') return words.joined(operator ?? '');
  return text === 'resolved' ? words.resolved : words.escalated;
}

/** What a screen reader is told of a new message. */
export const spoken = (message: ChatMessage, words: Words): string =>
  message.role === 'event' ? happening(message, words) : `${speakerOf(message, words)}: ${message.text}`;

export function createTranscript(chat: Chat, words: Words, greeting = words.intro): Part {
  const stored = element('ol');
  const passing = element('ol');
  const welcome = element('div', { class: 'welcome' }, element('h3', {}, words.hello), element('p', {}, greeting));
  // New messages are announced elsewhere, whole: a live log would read out the history and every token.
  const attributes = { class: 'log', role: 'log', 'aria-live': 'off', 'aria-label': words.transcript, tabindex: '0' };
  const root = element('div', attributes, welcome, stored, passing);
  const timeOf = createTimeFormat(navigator.languages.find((tag) => tag.startsWith(words.lang)) ?? words.lang);
  let shown: ChatMessage[] = [];
  let shownPassing = '';
  let unsentCount = 0;
  let following = true;
  let lastTop = 0;

  const follow = (): void => void (following && root.scrollTo(0, root.scrollHeight));
  root.onscroll = (): void => {
    const atEnd = root.scrollHeight - root.scrollTop - root.clientHeight < 40;
    if (atEnd || root.scrollTop < lastTop) following = atEnd;
    lastTop = root.scrollTop;
  };
  new ResizeObserver(follow).observe(root);

  function row(message: ChatMessage, before?: ChatMessage): HTMLElement {
    const { role, text, sources, operator, at } = message;
    if (role === 'event') return element('li', { class: role }, happening(message, words));
    const plain = role === 'visitor' || (before?.role === role && before.operator === operator);
    return element(
      'li',
      { class: role },
      element(
        'p',
        { class: plain ? 'unseen' : 'who' },
        speakerOf(message, words),
        ' ',
        element('time', {}, timeOf(at)),
      ),
      bubble(text, role === 'bot'),
      sources.length > 0 &&
        element('ul', { class: 'sources', 'aria-label': words.sources }, ...sources.map(sourceItem)),
    );
  }

  function passingRows(): HTMLElement[] {
    const { standing, draft, trouble } = chat.state;
    const note = trouble ? words.unsent : words.sending;
    const rows = chat.unsent().map(({ text }) => {
      if (!text) return element('li', { class: 'event' }, words.askingForPerson);
      return element('li', { class: 'visitor unsent' }, bubble(text), element('p', { class: 'who' }, note));
    });
    if (!draft && !(standing?.answering && shown.at(-1)?.role === 'visitor')) return rows;
    const dots = { class: 'bubble dots', role: 'img', 'aria-label': words.writing };
    const body = draft ? bubble(draft, true) : element('p', dots, element('i'), element('i'), element('i'));
    return [element('li', { class: 'bot' }, element('p', { class: 'who' }, words.assistant), body), ...rows];
  }

  function render(): void {
    const { messages, standing, draft, trouble } = chat.state;
    if (messages[0] !== shown[0]) stored.replaceChildren();
    for (let index = stored.childElementCount; index < messages.length; index++) {
      stored.append(row(messages[index] as ChatMessage, messages[index - 1]));
    }
    shown = messages;
    const unsent = chat.unsent();
    const nowPassing = JSON.stringify([unsent, draft, standing?.answering, trouble, messages.length]);
    if (nowPassing !== shownPassing) passing.replaceChildren(...passingRows());
    shownPassing = nowPassing;
    following ||= unsent.length > unsentCount;
    unsentCount = unsent.length;
    follow();
  }

  return { root, render };
}
