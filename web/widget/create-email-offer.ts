import type { ApiError } from '../shared/call-api.ts';
import type { Chat } from './create-chat.ts';
import type { Part } from './create-transcript.ts';
import { button, element, setText } from './element.ts';
import type { Words } from './words.ts';

/** For a visitor who waits for a person: says when nobody is there, and takes an address if Beckon can send mail. */
export function createEmailOffer(chat: Chat, words: Words, known: string | undefined, onDone: () => void): Part {
  const note = element('span', { role: 'status' });
  const problem = element('p', { class: 'problem', role: 'alert' });
  const field = element('input', {
    type: 'email',
    autocomplete: 'email',
    maxlength: '254',
    placeholder: 'name@example.com',
    'aria-label': words.email,
    value: known,
  });
  const form = element('form', { novalidate: '' }, field, element('button', { class: 'pill solid' }, words.save));
  const remove = button({ class: 'text' }, () => leave(null), words.remove);
  const offer = button({ class: 'text' }, ask, words.offerEmail);
  const root = element('div', { class: 'offer' }, element('p', {}, note, ' ', remove, offer), form, problem);
  let asked = false;

  function ask(): void {
    asked = true;
    render();
    field.focus();
  }

  async function leave(address: string | null): Promise<void> {
    setText(problem);
    try {
      await chat.leaveEmail(address);
      asked = false;
      onDone();
    } catch (error) {
      setText(problem, (error as ApiError).status === 400 ? words.badEmail : words.emailFailed);
    }
  }

  form.onsubmit = (event): void => {
    event.preventDefault();
    void leave(field.value.trim());
  };
  // Once they have begun to type, an operator's arrival must not take the field away.
  field.oninput = ask;

  function render(): void {
    const { status, operator_present, can_email, email } = chat.state.standing ?? {};
    const answered = chat.state.messages.at(-1)?.role === 'operator';
    const away = !operator_present && !answered;
    const wanted = Boolean(can_email) && !email;
    form.hidden = !(wanted && (away || asked));
    offer.hidden = !wanted || !form.hidden || answered;
    remove.hidden = !email;
    const absence = can_email ? words.awayEmail : words.away;
    setText(note, email ? words.emailSaved(email) : away ? absence : '');
    root.hidden = status !== 'escalated' || (!note.textContent && form.hidden && offer.hidden);
    root.classList.toggle('card', !email && (away || !form.hidden));
  }

  return { root, render };
}
