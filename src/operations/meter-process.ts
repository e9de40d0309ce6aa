import { monitorEventLoopDelay } from 'node:perf_hooks';
import { by, counter, gauge, type Metric } from './format-metrics.ts';

/** The watch wakes the process this often, so it begins only with the first scrape. */
const RESOLUTION_MS = 50;
/** Two scrapers, or a look by hand, must not wipe a stall from each other's view. */
const WINDOW_MS = 60_000;

/** Of the main process. The inference processes are not in these. */
export function meterProcess(): () => Metric[] {
  const delays = monitorEventLoopDelay({ resolution: RESOLUTION_MS });
  let window = { start: 0, earlierMaxNs: 0 };

  function loopDelays(): Record<string, number> {
    delays.enable();
    const late = (ns: number): number => Math.max(0, ns / 1e6 - RESOLUTION_MS) / 1000;
    const maxNs = delays.max;
    const found = {
      median: late(delays.percentile(50)),
      p99: late(delays.percentile(99)),
      max: late(Math.max(maxNs, window.earlierMaxNs)),
    };
    if (performance.now() - window.start > WINDOW_MS) {
      window = { start: performance.now(), earlierMaxNs: maxNs };
      delays.reset();
    }
    return found;
  }

  return () => {
    const { rss, heapUsed } = process.memoryUsage();
    const { user, system } = process.cpuUsage();
    return [
      gauge('process_resident_memory_bytes', 'Resident memory of the main process.', rss),
      counter('process_cpu_seconds_total', 'CPU time of the main process.', (user + system) / 1e6),
      gauge('process_start_time_seconds', 'When it started, in seconds since 1970.', performance.timeOrigin / 1000),
      gauge('nodejs_heap_size_used_bytes', 'JavaScript heap in use.', heapUsed),
      gauge('beckon_event_loop_delay_seconds', 'How late the main thread has lately been.', by('stat', loopDelays())),
    ];
  };
}
