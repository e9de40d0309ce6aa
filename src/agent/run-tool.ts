import type { Scope } from './audiences.ts';
import type { Tool } from './tool.ts';

const DEFAULT_TIMEOUT_MS = 30_000;

interface ToolOutcome {
  status: 'done' | 'failed';
  text: string;
  image?: string;
}

/** Never throws, and never outlasts the tool's time, even if the tool ignores its signal. */
export async function runTool(tool: Tool, args: unknown, scope: Scope): Promise<ToolOutcome> {
  const timeoutMs = tool.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const controller = new AbortController();
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => {
    late.reject(new Error(`It gave no answer within ${timeoutMs / 1000} seconds, and may or may not have acted.`));
    controller.abort();
  }, timeoutMs);
  try {
    const output = await Promise.race([tool.run(args, { scope, signal: controller.signal }), late.promise]);
    return { status: 'done', ...(typeof output === 'string' ? { text: output } : output) };
  } catch (error) {
    return { status: 'failed', text: `${tool.name} failed: ${error instanceof Error ? error.message : error}` };
  } finally {
    clearTimeout(timer);
  }
}
