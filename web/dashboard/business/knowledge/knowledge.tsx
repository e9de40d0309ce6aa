import type { ReactNode } from 'react';
import type { Bot } from '../../../../src/protocol/bots.ts';
import type { KnowledgeDocument } from '../../../../src/protocol/knowledge.ts';
import { inWords } from '../../../shared/in-words.ts';
import { request } from '../../../shared/request.ts';
import { ActionButton } from '../../kit/action-button.tsx';
import { StatusBadge } from '../../kit/badge.tsx';
import { Paged } from '../../kit/paged.tsx';
import { Section } from '../../kit/section.tsx';
import { Table } from '../../kit/table.tsx';
import { Time } from '../../kit/time.tsx';
import { counted } from '../parts/amounts.ts';
import { DeleteButton } from '../parts/delete-button.tsx';
import { LinkButton } from '../parts/link-button.tsx';
import { botApi } from '../parts/paths.ts';
import { AddKnowledge } from './add-knowledge.tsx';
import { PassageSearch } from './passage-search.tsx';

function described({ title, kind, url, pages, passages, error, warnings }: KnowledgeDocument): ReactNode {
  const facts = [
    inWords(kind),
    url !== title && url,
    pages && counted(pages, 'page'),
    passages && counted(passages, 'passage'),
  ];
  return (
    <>
      <strong>{title}</strong>
      <p className="hint">{facts.filter(Boolean).join(' · ')}</p>
      {error && <p className="problem">{error}</p>}
      {warnings.length > 0 && <p className="hint prose warning">{warnings.join('\n')}</p>}
    </>
  );
}

const standing = ({ title, status, progress }: KnowledgeDocument): ReactNode => (
  <>
    <StatusBadge status={status} />
    {status === 'indexing' && <progress aria-label={`Indexing ${title}`} value={progress} />}
  </>
);

export function Knowledge({ bot }: { bot: Bot }): ReactNode {
  const path = botApi(bot.id, 'knowledge');
  const actions = ({ id, title, status, url }: KnowledgeDocument): ReactNode => (
    <>
      {(status === 'failed' || (url && status === 'ready')) && (
        <ActionButton label="Read again" about={title} onClick={() => request('POST', `${path}/${id}/reindex`)} />
      )}
      <DeleteButton name={title} path={`${path}/${id}`}>
        The bot stops drawing on it at once.
      </DeleteButton>
    </>
  );
  return (
    <>
      <AddKnowledge path={path} />
      <Paged<KnowledgeDocument>
        path={path}
        topics={['knowledge_documents']}
        empty={
          <p className="hint">
            {bot.name} has no documents yet. Start with your most asked questions, a price list or a manual.{' '}
            {bot.companion ? 'They stay private to you.' : 'Visitors can be told anything in them.'}
          </p>
        }
      >
        {(documents) => (
          <>
            <PassageSearch path={path} />
            <Section
              bare
              title="Documents"
              actions={!bot.companion && <LinkButton to={`/bots/${bot.id}/try`}>Ask the bot</LinkButton>}
            >
              <Table
                label="Documents"
                rows={documents}
                columns={{
                  document: described,
                  status: standing,
                  read: (row) => row.indexed_at && <Time at={row.indexed_at} />,
                }}
                actions={actions}
              />
            </Section>
          </>
        )}
      </Paged>
    </>
  );
}
