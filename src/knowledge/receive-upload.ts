import type {} from '@fastify/multipart';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { MAX_FILE_BYTES, uploadFields } from '../protocol/knowledge.ts';
import { HttpError } from '../server/http-error.ts';
import type { Change } from './document-table.ts';
import type { Keep } from './documents.ts';
import { FORMATS_ADVICE, formatOfName, formatOfType } from './reading/formats.ts';

const ONE_FILE = 'Send one file, in a field named "file".';

/** Whatever goes wrong in the stream is the sender's doing, unlike a failure to store it. */
async function* fromSender<Item>(items: AsyncIterable<Item>): AsyncGenerator<Item> {
  try {
    yield* items;
  } catch (error) {
    if ((error as { code?: string }).code === 'FST_REQ_FILE_TOO_LARGE') throw tooLarge();
    throw new HttpError(400, `The upload could not be read: ${(error as Error).message}.`);
  }
}

const tooLarge = (): HttpError =>
  new HttpError(413, `The file is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MB. Split it into smaller ones.`);

/** Streams a multipart request's file into `keep`, and describes it. */
export async function receiveUpload(request: FastifyRequest, keep: Keep): Promise<Change> {
  const fields: Record<string, unknown> = {};
  let described: Change | undefined;
  for await (const part of fromSender(request.parts({ limits: { fileSize: MAX_FILE_BYTES, fields: 10 } }))) {
    if (part.type === 'field') {
      fields[part.fieldname] = part.value;
      continue;
    }
    if (described) throw new HttpError(400, ONE_FILE);
    const name = (part.filename || 'Untitled').slice(0, 300);
    const format = formatOfName(name) ?? formatOfType(part.mimetype) ?? (name.includes('.') ? undefined : 'text');
    if (!format) throw new HttpError(400, `"${name}" is not of a kind that can be read. ${FORMATS_ADVICE}`);
    await keep(fromSender(part.file));
    if (part.file.truncated) throw tooLarge();
    if (part.file.bytesRead === 0) throw new HttpError(400, `"${name}" is empty.`);
    described = { title: name, titled: true, format };
  }
  if (!described) throw new HttpError(400, ONE_FILE);

  const parsed = uploadFields.safeParse(fields);
  if (!parsed.success) throw new HttpError(400, z.prettifyError(parsed.error));
  const { title, encoding } = parsed.data;
  if (encoding && !(await import('@exodus/bytes/encoding-lite.js')).labelToName(encoding)) {
    throw new HttpError(400, `"${encoding}" is not an encoding. Name one such as windows-1252 or windows-1251.`);
  }
  return { ...described, ...(title && { title }), charset: encoding || undefined };
}
