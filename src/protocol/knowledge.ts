import { z } from 'zod';

export const passage = z.object({
  document_id: z.string(),
  title: z.string(),
  text: z.string(),
  score: z.number(),
  /** The page that it came from, if it came from one. */
  url: z.string().nullable(),
});
export type Passage = z.infer<typeof passage>;

export const MAX_FILE_BYTES = 50 * 1024 * 1024;

export const knowledgeDocument = z.object({
  id: z.string(),
  title: z.string(),
  kind: z.enum(['text', 'file', 'page', 'site']),
  url: z.string().nullable(),
  status: z.enum(['indexing', 'ready', 'failed']),
  /** Why it failed. After a failed reindexing, the earlier passages are still searched. */
  error: z.string().nullable(),
  /** What was left out of a document that is ready. */
  warnings: z.array(z.string()),
  /** From 0 to 1. For a site it is an estimate, which falls when more pages are found. */
  progress: z.number(),
  passages: z.number(),
  /** How many pages of a site have been read. */
  pages: z.number().nullable(),
  /** The size of the text or file. */
  bytes: z.number().nullable(),
  created_at: z.string(),
  indexed_at: z.string().nullable(),
});
export type KnowledgeDocument = z.infer<typeof knowledgeDocument>;

const title = z.string().trim().max(300).optional();

export const newKnowledge = z
  .object({
    title,
    text: z.string().regex(/\S/, 'must not be blank').optional(),
    url: z.string().trim().max(2000).optional(),
    /** Reads the whole site from `url`, rather than that one page. */
    site: z.boolean().default(false),
    max_pages: z.number().int().min(1).max(5000).default(200),
  })
  .refine(({ text, url }) => (text === undefined) !== (url === undefined), 'must hold either text or url')
  .refine(({ site, url }) => !site || url !== undefined, 'must hold a url to read a site');

/** The fields that may stand beside a multipart `file`. `encoding` is for text that is not Unicode. */
export const uploadFields = z.object({ title, encoding: z.string().trim().max(40).optional() });

export const knowledgeParams = z.object({ id: z.string(), kid: z.string() });

export const knowledgeQuery = z.object({
  query: z.string().trim().min(1).max(8000),
  limit: z.number().int().min(1).max(100).default(5),
});
export const passages = z.object({ items: z.array(passage) });
