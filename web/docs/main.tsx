import { type ReactNode, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { useResource } from '../shared/use-resource.ts';
import '../theme/base.css';
import './docs.css';
import { Operation, type OperationObject } from './operation.tsx';

interface OpenApi {
  tags: { name: string }[];
  paths: Record<string, Record<string, OperationObject>>;
}

function Docs(): ReactNode {
  const { data, problem } = useResource<OpenApi>('/openapi.json', 0);
  const [filter, setFilter] = useState('');
  const shown = Object.entries(data?.paths ?? {})
    .flatMap(([path, methods]) => Object.entries(methods).map(([method, operation]) => ({ method, path, operation })))
    .filter(({ method, path, operation }) =>
      `${method} ${path} ${operation.summary}`.toLowerCase().includes(filter.toLowerCase()),
    );
  return (
    <main>
      <h1>Beckon’s API</h1>
      <p className="hint">
        Errors are <code>{'{detail}'}</code>. For tools there is <a href="/openapi.json">openapi.json</a>; for people,
        the <a href="/dashboard.html">dashboard</a>.
      </p>
      <input
        className="input"
        type="search"
        aria-label="Filter"
        placeholder="Filter"
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
      />
      <p role="status">{problem ?? (data && shown.length === 0 && 'No call matches.')}</p>
      {data?.tags.map(({ name }) => {
        const calls = shown.filter(({ operation }) => operation.tags?.includes(name));
        return (
          calls.length > 0 && (
            <section key={name}>
              <h2>{name}</h2>
              <div className="card">
                {calls.map((call) => (
                  <Operation key={call.method + call.path} {...call} />
                ))}
              </div>
            </section>
          )
        );
      })}
    </main>
  );
}

createRoot(document.getElementById('root') as HTMLElement).render(<Docs />);
