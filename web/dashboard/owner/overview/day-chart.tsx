import type { ReactNode } from 'react';
import { inWords } from '../../../shared/in-words.ts';
import { Section } from '../../kit/section.tsx';

interface Props {
  title: string;
  /** The same series on every day, the lowest first. */
  days: [day: string, values: Record<string, number>][];
  /** Said in place of the bars while every value is zero. */
  empty: ReactNode;
}

const dayFormat = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short', timeZone: 'UTC' });
const compact = new Intl.NumberFormat('en', { notation: 'compact' });
const nameOf = (day: string | undefined): string => (day ? dayFormat.format(new Date(day)) : '');
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Stacked bars for the eye, and the same figures as a table for everyone. */
export function DayChart({ title, days, empty }: Props): ReactNode {
  const series = Object.keys(days[0]?.[1] ?? {});
  const most = Math.max(...days.map(([, values]) => sum(Object.values(values))));
  const legend = series.map((name) => (
    <span key={name} className="legend hint" data-series={name}>
      {inWords(name)} <strong>{compact.format(sum(days.map(([, values]) => values[name] ?? 0)))}</strong>
    </span>
  ));
  if (most <= 0) {
    return (
      <Section title={title}>
        <div className="no-bars hint">
          <p>{empty}</p>
        </div>
      </Section>
    );
  }
  return (
    <Section title={title}>
      <div className="row legends">{legend}</div>
      <div className="chart hint" aria-hidden="true">
        <span className="peak">{compact.format(most)}</span>
        <div className="bars">
          {days.map(([day, values]) => (
            <div
              key={day}
              title={[nameOf(day), ...series.map((name) => `${inWords(name)}: ${values[name]?.toLocaleString()}`)].join(
                '\n',
              )}
            >
              {series.map(
                (name) =>
                  !!values[name] && (
                    <i key={name} data-series={name} style={{ height: `${(100 * values[name]) / most}%` }} />
                  ),
              )}
            </div>
          ))}
        </div>
        <span>{nameOf(days[0]?.[0])}</span>
        <span>Today</span>
      </div>
      <details>
        <summary>
          Figures<span className="unseen"> for {title}</span>
        </summary>
        <table className="figures" aria-label={title}>
          <thead>
            <tr>
              {['day', ...series].map((name) => (
                <th key={name}>{inWords(name)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {days.toReversed().map(([day, values]) => (
              <tr key={day}>
                <th scope="row">{nameOf(day)}</th>
                {series.map((name) => (
                  <td key={name}>{values[name]?.toLocaleString()}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </Section>
  );
}
