import { Check, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Overview, Waiting } from '../../../../src/protocol/dashboard.ts';
import type { Status } from '../../../../src/protocol/status.ts';
import { minds } from '../../../orb/settings/minds.ts';
import { useWaiting } from '../../frame/use-waiting.ts';
import { Loaded } from '../../kit/loaded.tsx';
import { Page } from '../../kit/page.tsx';
import { Section } from '../../kit/section.tsx';
import { useLive } from '../../kit/use-live.ts';
import { ModelProgress } from '../model-progress.tsx';
import { useStatus } from '../use-status.ts';
import { concernsOf } from './concerns-of.ts';
import { DayChart } from './day-chart.tsx';

const TOPICS = ['runs', 'triggers', 'deliveries', 'visitor_sessions', 'bots', 'settings'] as const;
/** Only so that a page left open moves on at midnight. */
const REFRESH_MS = 600_000;

interface Props {
  status: Status;
  waiting: Waiting;
  overview: Overview;
}

const duration = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

function Attention({ status, waiting, overview }: Props): ReactNode {
  const concerns = concernsOf(status, waiting, overview);
  return (
    <Section title="Needs your attention" bare>
      <ul className="entries sheet concerns">
        {concerns.map(({ icon: Icon, tone, title, detail, path }) => (
          <li key={path + title} className="linked">
            <span className={`badge ${tone}`}>
              <Icon />
            </span>
            <div>
              <a href={`#${path}`}>{title}</a>
              <p className="hint clamp">{detail}</p>
            </div>
            <ChevronRight />
          </li>
        ))}
        {concerns.length === 0 && (
          <li>
            <span className="badge good">
              <Check />
            </span>
            <div>
              <strong>Nothing at the moment</strong>
              <p className="hint">Nobody is waiting, and nothing has failed lately.</p>
            </div>
          </li>
        )}
      </ul>
    </Section>
  );
}

function Vitals({ status, overview }: Omit<Props, 'waiting'>): ReactNode {
  const { median, p95, turns } = status.reply_ms;
  const { runs, tokens } = overview.days.at(-1) as Overview['days'][number];
  const readiness = !status.configured || status.models.error ? 'Not ready' : status.models.ready ? 'Ready' : 'Loading';
  const vitals = [
    [
      'Mind',
      minds[status.provider]?.name ?? status.provider,
      status.voice ? readiness : `${readiness}, without a voice`,
    ],
    median === null
      ? ['Reply time', '–', 'Timed when you talk']
      : [
          'Reply time',
          duration(median),
          turns > 1 ? `Median; 95% within ${duration(p95 ?? median)}` : 'For one spoken turn',
        ],
    [
      'Runs today',
      (runs.done + runs.failed).toLocaleString(),
      `${runs.failed ? runs.failed.toLocaleString() : 'None'} failed`,
    ],
    ['Tokens today', (tokens.triggers + tokens.visitors).toLocaleString(), 'For triggers and visitors'],
  ];
  return (
    <dl className="vitals">
      {vitals.map(([name, value, note]) => (
        <div key={name} className="sheet">
          <dt className="hint">{name}</dt>
          <dd>{value}</dd>
          <dd className="hint">{note}</dd>
        </div>
      ))}
    </dl>
  );
}

export function OverviewPage(): ReactNode {
  const status = useStatus();
  const waiting = useWaiting();
  const overview = useLive<Overview>('/v1/dashboard/overview', TOPICS, REFRESH_MS);
  const data = status.data &&
    waiting.data &&
    overview.data && { status: status.data, waiting: waiting.data, overview: overview.data };
  return (
    <Page
      title="Overview"
      actions={
        <a className="button primary" href="/">
          Talk to Beckon
        </a>
      }
    >
      <Loaded of={{ data, problem: overview.problem ?? status.problem ?? waiting.problem }}>
        {(all) => (
          <>
            {!all.status.models.error && <ModelProgress models={all.status.models} />}
            <Vitals {...all} />
            <Attention {...all} />
            <div className="columns charts">
              <DayChart
                title="Runs by day"
                days={all.overview.days.map(({ day, runs }) => [day, runs])}
                empty={
                  <>
                    None in the last two weeks. <a href="#/triggers/new">Create a trigger</a> to wake Beckon by signal
                    or schedule.
                  </>
                }
              />
              <DayChart
                title="Tokens by day"
                days={all.overview.days.map(({ day, tokens }) => [day, tokens])}
                empty={
                  <>
                    Triggers and visitors have used none lately. <a href="#/bots">Build a bot</a> to answer on your
                    site.
                  </>
                }
              />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
