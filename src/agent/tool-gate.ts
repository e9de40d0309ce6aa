import type { Values } from '../settings/keys.ts';
import { ACCESS, type Access, type Scope } from './audiences.ts';
import type { Tool } from './tool.ts';

/** Whether this audience may know of a tool or a piece of a prompt at all. */
export function mayAccess({ audience, granted }: Scope, { access, name }: { access: Access; name?: string }): boolean {
  const rule = ACCESS[access][audience];
  return rule === 'granted' ? name !== undefined && granted?.includes(name) === true : rule !== 'no';
}

interface Circumstances {
  scope: Scope;
  mode: Values['HITL_MODE'];
  /** Untrusted text is in the context. */
  tainted: boolean;
}

/** Whether a call to a tool that the audience may use has to wait for the owner. */
export function needsApproval(tool: Tool, args: unknown, { scope, mode, tainted }: Circumstances): boolean {
  const row = ACCESS[tool.access];
  const rule = row[scope.audience];
  if (scope.audience !== 'owner') return rule === 'granted_or_ask' && !scope.granted?.includes(tool.name);
  if (mode === 'always' || (row.guarded && tainted) || tool.alwaysAsks?.(args)) return true;
  return rule === 'by_mode' && mode !== 'never';
}
