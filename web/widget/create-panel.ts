import type { Chat } from './create-chat.ts';
import { createComposer } from './create-composer.ts';
import { createEmailOffer } from './create-email-offer.ts';
import { createTranscript } from './create-transcript.ts';
import { button, element, setText } from './element.ts';
import { icon } from './icon.ts';
import type { Options } from './read-options.ts';
import type { Words } from './words.ts';

export interface Panel {
  root: HTMLDialogElement;
  field: HTMLTextAreaElement;
  focus(): void;
  render(): void;
}

export function createPanel(chat: Chat, options: Options, words: Words, on: { close(): void; edit(): void }): Panel {
  const composer = createComposer(chat, words, on.edit);
  const transcript = createTranscript(chat, words, options.greeting);
  const offer = createEmailOffer(chat, words, options.identity?.email, focus);

  // On a touch screen, the field would bring up a keyboard over the conversation.
  function focus(): void {
    (matchMedia('(pointer: coarse)').matches ? root : composer.field).focus();
  }

  const action = (style: string, label: string, work: () => void): HTMLButtonElement =>
    button(
      { class: style },
      () => {
        question.hidden = true;
        work();
        focus();
      },
      label,
    );
  const tool = (name: 'restart' | 'close', work: () => void): HTMLElement =>
    button({ class: 'round', 'aria-label': words[name], title: words[name] }, work, icon(name));

  const cancel = action('pill', words.cancel, render);
  const choices = element('div', {}, cancel, action('pill solid', words.restartYes, chat.forget));
  const question = element(
    'div',
    { class: 'card question', role: 'group', 'aria-label': words.restartQuestion, hidden: '' },
    words.restartQuestion,
    choices,
  );
  const restart = tool('restart', () => {
    question.hidden = false;
    cancel.focus();
  });
  const person = action('pill person', words.person, () => chat.send());
  person.prepend(icon('person'));
  const retry = action('text', words.retry, chat.resume);
  const troubleText = element('span', { role: 'status' });
  const troubleNote = element('p', { class: 'trouble' }, troubleText, ' ', retry);
  const title = element('h2', { id: 'title' });
  const subtitle = element('p');
  const heading = element('div', {}, title, subtitle);
  const root = element(
    'dialog',
    { 'aria-labelledby': 'title', tabindex: '-1' },
    element('div', { class: 'head' }, element('span', { class: 'orb' }), heading, restart, tool('close', on.close)),
    transcript.root,
    element('div', { class: 'foot' }, question, offer.root, person, troubleNote, composer.root),
  );

  function render(): void {
    const { bot, standing, trouble, messages } = chat.state;
    const withPeople = standing?.status === 'escalated';
    const people = standing?.assignee ? words.talkingTo(standing.assignee) : words.waiting;
    setText(title, options.title ?? bot?.name ?? words.chat);
    setText(subtitle, withPeople ? people : words.assistant);
    setText(troubleText, trouble && words[trouble]);
    troubleNote.classList.toggle('card', Boolean(trouble));
    retry.hidden = trouble !== 'unavailable' && trouble !== 'offline';
    person.hidden = withPeople || trouble === 'unavailable' || chat.unsent().some(({ text }) => !text);
    restart.hidden = (withPeople && trouble !== 'full') || messages.length === 0;
    for (const part of [offer, composer, transcript]) part.render();
  }

  return { root, field: composer.field, focus, render };
}
