import type { RouteOptions } from 'fastify';
import { z } from 'zod';

type Json = Record<string, unknown>;
type Schemas = Partial<Record<'params' | 'querystring' | 'body', z.ZodType>> & { response?: Record<string, z.ZodType> };

function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): Json {
  const { $schema: _, ...json } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return json;
}

const content = (schema: Json): Json => ({ 'application/json': { schema } });

function parameters(place: 'path' | 'query', schema: z.ZodType | undefined): Json[] {
  const { properties = {}, required = [] } = (schema ? jsonSchema(schema, 'input') : {}) as {
    properties?: Json;
    required?: string[];
  };
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema,
  }));
}

/** An OpenAPI operation, from the very schemas that check the route's requests and replies. */
export function describeRoute({ url, schema }: RouteOptions): Json {
  const { params, querystring, body, response = {} } = (schema ?? {}) as Schemas;
  const pathNames = [...url.matchAll(/:(\w+)/g)].map(([, name]) => [name, z.string()]);
  const replies = Object.entries(response).map(([status, reply]) => [
    status,
    { description: Number(status) < 300 ? 'Success' : 'Failure', content: content(jsonSchema(reply, 'output')) },
  ]);
  return {
    parameters: [
      ...parameters('path', params ?? z.object(Object.fromEntries(pathNames))),
      ...parameters('query', querystring),
    ],
    ...(body instanceof z.ZodType && {
      requestBody: { required: !body.safeParse(undefined).success, content: content(jsonSchema(body, 'input')) },
    }),
    responses: {
      ...(replies.length ? Object.fromEntries(replies) : { 200: { description: 'Success' } }),
      default: { $ref: '#/components/responses/Error' },
    },
  };
}
