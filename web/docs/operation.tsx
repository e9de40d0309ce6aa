import type { ReactNode } from 'react';
import { type Schema, sketch } from './sketch.ts';

type Content = { content?: { 'application/json': { schema: Schema } } };

export interface OperationObject {
  tags?: string[];
  summary?: string;
  servers: { url: string; description: string }[];
  security: object[];
  parameters: { name: string; in: string; required: boolean; schema: Schema }[];
  requestBody?: Content;
  responses: Record<string, Content>;
}

function Shape({ title, schema }: { title: string; schema: Schema | undefined }): ReactNode {
  return (
    schema && (
      <div>
        <h3>{title}</h3>
        <pre>{sketch(schema)}</pre>
      </div>
    )
  );
}

export function Operation({
  method,
  path,
  operation,
}: {
  method: string;
  path: string;
  operation: OperationObject;
}): ReactNode {
  const { summary, servers, security, parameters, requestBody, responses } = operation;
  const query = parameters.filter((parameter) => parameter.in === 'query');
  const properties = Object.fromEntries(query.map(({ name, schema }) => [name, schema]));
  const required = query.flatMap((parameter) => (parameter.required ? parameter.name : []));
  const access = [undefined, 'It needs the conversation’s token as a Bearer token.', 'The public one needs a key.'][
    security.length
  ];
  return (
    <details>
      <summary>
        <b data-method={method}>{method.toUpperCase()}</b>
        <code>{path}</code>
        <span className="hint">{summary}</span>
      </summary>
      <p className="hint">
        {servers.map(({ description }) => `${description}. `)}
        {access}
      </p>
      <div className="shapes">
        <Shape title="Query" schema={query.length ? { properties, required } : undefined} />
        <Shape title="Body" schema={requestBody?.content?.['application/json'].schema} />
        {Object.entries(responses).map(([status, { content }]) => (
          <Shape key={status} title={`Reply ${status}`} schema={content?.['application/json'].schema} />
        ))}
      </div>
    </details>
  );
}
