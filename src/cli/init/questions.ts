import { SetupError } from '../../protocol/setup-error.ts';
import { isYes, prompt } from '../terminal/input.ts';
import { tell } from '../terminal/output.ts';

/** Without a person to ask, each answer is the one that was offered. */
export interface Questions {
  interactive: boolean;
  /** `clean` gives the answer in its standard form. While it throws a `SetupError`, a person is asked again. */
  text(question: string, offered: string, clean?: (answer: string) => string): Promise<string>;
  secret(question: string): Promise<string>;
  yesOrNo(question: string, offered: boolean): Promise<boolean>;
}

export function createQuestions(interactive: boolean): Questions {
  const ask = async (question: string, hidden = false): Promise<string> =>
    interactive ? prompt(`${question}: `, hidden) : '';
  return {
    interactive,
    async text(question, offered, clean = String) {
      for (;;) {
        try {
          return clean((await ask(offered ? `${question} [${offered}]` : question)) || offered);
        } catch (error) {
          if (!interactive || !(error instanceof SetupError)) throw error;
          tell(error.message);
        }
      }
    },
    secret: (question) => ask(question, true),
    async yesOrNo(question, offered) {
      const answer = await ask(`${question} [${offered ? 'Y/n' : 'y/N'}]`);
      return answer ? isYes(answer) : offered;
    },
  };
}
