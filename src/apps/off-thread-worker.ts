import { parentPort, workerData } from 'node:worker_threads';

export const JOBS = {
  agenda: async () => (await import('./calendar/write-agenda.ts')).writeAgenda,
  searchPage: async () => (await import('./web/read-search-page.ts')).readSearchPage,
  async htmlTexts() {
    const { readHtml } = await import('../net/read-html.ts');
    return (pages: string[]): string[] => pages.map((html) => readHtml(html).text);
  },
};

const work = await JOBS[workerData.job as keyof typeof JOBS]();
parentPort?.postMessage(work(workerData.input));
