import type { Core } from '../../core.ts';
import { actionRoutes } from './action-routes.ts';
import { actionTool } from './action-tool.ts';
import { createActions } from './actions.ts';
import { type CompileSchema, loadSchemaCompiler } from './load-schema-compiler.ts';

/** HTTP calls that the owner defines, each a tool of its own bot. */
export function openActions(core: Core): void {
  const actions = createActions(core);
  let compiler: Promise<CompileSchema> | undefined;
  function loadCompiler(): Promise<CompileSchema> {
    compiler ??= loadSchemaCompiler();
    return compiler;
  }
  core.listeners.dashboard((app) => actionRoutes(app, actions, core, loadCompiler));
  core.agent.equip({
    async tools({ scope }) {
      const all = await actions.all(scope.bot.id);
      if (!all.length) return [];
      const compile = await loadCompiler();
      return all.map((action) => actionTool(action, scope, core.http, compile));
    },
  });
}
