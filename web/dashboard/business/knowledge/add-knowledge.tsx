import { Upload } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { MAX_FILE_BYTES } from '../../../../src/protocol/knowledge.ts';
import { Problem } from '../../../shared/problem.tsx';
import { request } from '../../../shared/request.ts';
import { DialogButton } from '../../kit/dialog.tsx';
import { Field } from '../../kit/field.tsx';
import { Form } from '../../kit/form.tsx';
import { counted } from '../parts/amounts.ts';

const LIMIT = `${MAX_FILE_BYTES / 2 ** 20} MB`;

/** Resolves to why the file was not taken, if it was not. */
async function upload(path: string, file: File, encoding: string): Promise<string | undefined> {
  if (file.size > MAX_FILE_BYTES) return `"${file.name}" is over ${LIMIT}. Split it into smaller files.`;
  const body = new FormData();
  body.set('encoding', encoding);
  body.set('file', file);
  try {
    const response = await fetch(path, { method: 'POST', body });
    return response.ok ? undefined : (await response.json()).detail;
  } catch {
    return `"${file.name}" could not be sent. Check that it is a file, not a folder, and that Beckon is running.`;
  }
}

function AddressFields(): ReactNode {
  const [site, setSite] = useState(false);
  return (
    <>
      <Field label="Address" name="url" type="url" code required placeholder="https://shop.example/help" />
      <Field
        type="checkbox"
        label="Read the whole site"
        hint="Follows its links and sitemap, rather than reading this one page."
        checked={site}
        onChange={() => setSite(!site)}
      />
      {site && <Field label="Most pages" name="pages" type="number" min={1} max={5000} required defaultValue={200} />}
    </>
  );
}

export function AddKnowledge({ path }: { path: string }): ReactNode {
  const [over, setOver] = useState(false);
  const [sending, setSending] = useState(0);
  const [refusals, setRefusals] = useState<string[]>([]);
  const [encoding, setEncoding] = useState('');
  const picker = useRef<HTMLInputElement>(null);

  async function send(files: File[]): Promise<void> {
    setRefusals([]);
    setSending((count) => count + files.length);
    for (const file of files) {
      const refusal = await upload(path, file, encoding);
      if (refusal) setRefusals((earlier) => [...new Set([...earlier, refusal])]);
      setSending((count) => count - 1);
    }
  }

  // The whole window takes files, since a near miss would make the browser leave the page to open them.
  useEffect(() => {
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setOver(event.type === 'dragover');
      if (event.type === 'drop') void send([...event.dataTransfer.files]);
    }
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, onDrag, listening);
    return () => listening.abort();
  });

  const adder = (label: string, fields: ReactNode): ReactNode => (
    <DialogButton label={label}>
      {(close) => (
        <Form
          submit="Add"
          onCancel={close}
          onSubmit={({ pages, ...given }) =>
            request('POST', path, { ...given, ...(pages && { site: true, max_pages: Number(pages) }) }).then(close)
          }
        >
          {fields}
          <Field label="Title" name="title" hint="Optional. It is shown as the source of an answer." />
        </Form>
      )}
    </DialogButton>
  );

  return (
    <div className="empty-state drop-zone" data-over={over}>
      <Upload />
      <strong role="status">{sending > 0 ? `Uploading ${counted(sending, 'file')}…` : 'Drop files here'}</strong>
      <p>PDF, Word, Excel, CSV, Markdown, HTML or text, up to {LIMIT} each.</p>
      <div className="row">
        <button type="button" className="button primary" onClick={() => picker.current?.click()}>
          Choose files
        </button>
        {adder('Add text', <Field label="Text" name="text" rows={10} required />)}
        {adder('Add a page or site', <AddressFields />)}
      </div>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          void send([...(target.files ?? [])]);
          target.value = '';
        }}
      />
      {refusals.map((refusal) => (
        <Problem key={refusal}>{refusal}</Problem>
      ))}
      <details>
        <summary>Text that is not Unicode?</summary>
        <Field
          label="Encoding of the next files"
          code
          placeholder="windows-1252"
          value={encoding}
          onChange={({ target }) => setEncoding(target.value)}
        />
      </details>
    </div>
  );
}
