import { type ReactNode, useState } from 'react';
import type { RevealedSecret } from '../../../../src/protocol/frames.ts';
import type { Page } from '../../../../src/protocol/page.ts';
import type { Approval } from '../../../../src/protocol/runs.ts';
import type { BuilderReply } from '../../../../src/protocol/triggers.ts';
import { Problem } from '../../../shared/problem.tsx';
import { type Live, useLive } from '../../kit/use-live.ts';
import { ALL, API } from '../parts/paths.ts';
import { usePost } from '../parts/use-post.ts';
import { NewSecret } from '../triggers/new-secret.tsx';
import { ApprovalCard } from './approval-card.tsx';

interface Approvals {
  cardOf(approval: Approval): ReactNode;
  /** What answers have brought: a problem, or the secrets of new triggers. It outlives the card, which goes at once. */
  aftermath: ReactNode;
  /** An answer is on its way, and the builder may be working on it. */
  answering: boolean;
  /** Adds secrets to `aftermath`. */
  show(secrets: RevealedSecret[]): void;
}

export function useOpenApprovals(wanted: boolean): Live<Page<Approval>> {
  return useLive(wanted ? `${API}/approvals${ALL}` : undefined, ['approvals']);
}

/** `onReply` gets what the builder says next, when the question was its own. */
export function useApprovals(onReply?: (reply: BuilderReply) => void): Approvals {
  const post = usePost();
  const [secrets, setSecrets] = useState<RevealedSecret[]>([]);
  const [problem, setProblem] = useState<string>();
  const [answers, setAnswers] = useState(0);
  const show = (more: RevealedSecret[]): void => setSecrets((earlier) => [...earlier, ...more]);

  async function answer({ id }: Approval, approve: boolean): Promise<void> {
    setProblem(undefined);
    setAnswers((count) => count + 1);
    try {
      const reply = await post<Partial<BuilderReply>>(`${API}/approvals/${id}`, { approve });
      show(reply.created ?? []);
      if (reply.answer !== undefined) onReply?.(reply as BuilderReply);
    } catch (error) {
      setProblem((error as Error).message);
    }
    setAnswers((count) => count - 1);
  }

  return {
    show,
    answering: answers > 0,
    cardOf: (approval) => (
      <ApprovalCard key={approval.id} approval={approval} onAnswer={(yes) => answer(approval, yes)} />
    ),
    aftermath: (
      <>
        <Problem>{problem}</Problem>
        {secrets.map((shown) => (
          <NewSecret key={shown.id} shown={shown} onDone={() => setSecrets(secrets.filter((it) => it !== shown))} />
        ))}
      </>
    ),
  };
}
