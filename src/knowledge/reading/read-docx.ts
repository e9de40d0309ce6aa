import mammoth from 'mammoth';
import { readHtml } from '../../net/read-html.ts';
import type { Contents } from './formats.ts';

export async function readDocx(buffer: Buffer): Promise<Contents> {
  const { value } = await mammoth.convertToHtml(
    { buffer },
    {
      styleMap: ["p[style-name='Title'] => h1:fresh"],
      includeEmbeddedStyleMap: false,
      convertImage: mammoth.images.imgElement(async () => ({ src: '', alt: '' })),
    },
  );
  return { blocks: readHtml(value).blocks };
}
