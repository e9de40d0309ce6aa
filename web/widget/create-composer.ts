import { isSendKey } from '../shared/is-send-key.ts';
import type { Chat } from './create-chat.ts';
import type { Part } from './create-transcript.ts';
import { element, setText } from './element.ts';
import { icon } from './icon.ts';
import type { Words } from './words.ts';

export function createComposer(chat: Chat, words: Words, onEdit: () => void): Part & { field: HTMLTextAreaElement } {
  const field = element('textarea', {
    rows: '1',
    dir: 'auto',
    enterkeyhint: 'send',
    'aria-label': words.message,
    placeholder: words.placeholder,
  });
  const send = element('button', { class: 'round solid', 'aria-label': words.send, title: words.send }, icon('send'));
  const problem = element('p', { class: 'problem', role: 'alert' });
  const root = element('form', {}, problem, element('div', { class: 'composer' }, field, send));
  let measured = '';

  function render(): void {
    const text = field.value.trim();
    const excess = [...text].length - (chat.state.bot?.max_message_characters ?? Infinity);
    setText(problem, excess > 0 ? words.tooLong(excess) : '');
    send.disabled = !text || excess > 0;
    if (measured === field.value) return;
    measured = field.value;
    field.style.height = '';
    if (measured) field.style.height = `${field.scrollHeight}px`;
  }

  function edited(): void {
    render();
    onEdit();
  }

  function submit(event: Event): void {
    event.preventDefault();
    if (send.disabled) return;
    chat.send(field.value.trim());
    field.value = '';
    edited();
    field.focus();
  }

  root.onsubmit = submit;
  field.oninput = edited;
  field.onkeydown = (event): void => void (isSendKey(event) && submit(event));
  return { root, render, field };
}
