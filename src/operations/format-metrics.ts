export type Labels = Record<string, string>;

export interface Sample {
  value: number;
  labels?: Labels;
  /** For the parts of a histogram, such as `_count`. */
  suffix?: string;
}

export interface Metric {
  name: string;
  type: 'counter' | 'gauge' | 'histogram';
  help: string;
  samples: Sample[];
}

const metricOf =
  (type: Metric['type']) =>
  (name: string, help: string, samples: Sample[] | number): Metric => ({
    name,
    type,
    help,
    samples: typeof samples === 'number' ? [{ value: samples }] : samples,
  });

export const counter = metricOf('counter');
export const gauge = metricOf('gauge');
export const histogram = metricOf('histogram');

/** One sample for each value of a label. */
export const by = (label: string, values: Record<string, number>): Sample[] =>
  Object.entries(values).map(([name, value]) => ({ labels: { [label]: name }, value }));

/** Labels come from the code and never from a user, so JSON's escapes are the same as Prometheus's. */
function lineOf(name: string, { value, labels = {}, suffix = '' }: Sample): string {
  const pairs = Object.entries(labels).map(([label, text]) => `${label}=${JSON.stringify(text)}`);
  return `${name}${suffix}${pairs.length ? `{${pairs.join(',')}}` : ''} ${value}\n`;
}

/** Prometheus's text format, version 0.0.4. */
export const formatMetrics = (metrics: Metric[]): string =>
  metrics
    .flatMap(({ name, type, help, samples }) => [
      `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n`,
      ...samples.map((sample) => lineOf(name, sample)),
    ])
    .join('');
