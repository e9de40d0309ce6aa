import { useState } from 'react';
import { remembered } from '../../../shared/remembered.ts';

const EXAMPLE = '{"order_id": 4417, "status": "delayed"}';

/** The body that a trigger is tried with. The tab keeps it, since one tries, looks at the run, and tries again. */
export function useSample(triggerId: string): [string, (body: string) => void] {
  const kept = remembered('sessionStorage', `beckon.sample.${triggerId}`);
  const [body, setBody] = useState(() => kept.read() || EXAMPLE);
  return [
    body,
    (typed) => {
      kept.write(typed);
      setBody(typed);
    },
  ];
}
