import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toolName } from './tool-name.ts';

const part = fc.string({
  unit: fc.constantFrom('a', 'A', '_', '__', '.', 'é', 'x'.repeat(30)),
  minLength: 1,
  maxLength: 3,
});

test('different tools get different names, which every provider accepts', async () => {
  await fc.assert(
    fc.property(fc.uniqueArray(fc.tuple(part, part), { minLength: 100, selector: String }), (pairs) => {
      const names = pairs.map(([name, tool]) => toolName({ kind: 'http', name }, tool));
      expect(new Set(names).size).toBe(pairs.length);
      expect(names.filter((name) => !/^mcp__[\w-]{1,59}$/.test(name))).toEqual([]);
    }),
  );
});

test("a toolkit cannot take a built-in tool's name", () => {
  expect(toolName({ kind: 'composio', name: 'X' }, 'web_search')).toMatch(/^WEB_SEARCH-/);
});
