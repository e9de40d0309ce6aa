import type { ReactNode } from 'react';
import type { ModelsStatus } from '../../../src/protocol/status.ts';
import { request } from '../../shared/request.ts';
import { ActionButton } from '../kit/action-button.tsx';

/** A download under way, or why it failed. Nothing once the models are ready. */
export function ModelProgress({ models }: { models: ModelsStatus | undefined }): ReactNode {
  if (!models || models.ready) return null;
  return models.error ? (
    <div className="callout bad row">
      <p role="alert">
        <strong>{models.stage}.</strong> {models.error}
      </p>
      <ActionButton label="Try again" onClick={() => request('POST', '/api/models/retry')} />
    </div>
  ) : (
    <label className="model-progress hint">
      {models.stage}
      <progress value={models.indeterminate ? undefined : models.progress} />
    </label>
  );
}
