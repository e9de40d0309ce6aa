import { writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../test/support/folders.ts';
import { envFileIn, envFileWith, loadEnvFile } from './env-file.ts';

test("a saved value is read back as it was, beside the owner's own lines", async () => {
  const home = scratchFolder();
  const values = fc.string({ unit: fc.constantFrom(...'a #="\'$\\n:/é') });
  await fc.assert(
    fc.property(values, (value) => {
      writeFileSync(
        envFileIn(home),
        '\ufeffFIRST=1\r\n# Mine\r\nexport SET=old\r\nWON=file\r\nBECKON_HOME=elsewhere\r\n',
      );
      const text = envFileWith(home, { SET: value, ADDED: value });
      writeFileSync(envFileIn(home), text);
      const env = { WON: 'shell' };
      loadEnvFile(home, env);
      expect(env).toEqual({ FIRST: '1', SET: value, ADDED: value, WON: 'shell' });
      expect(text).toContain('# Mine\n');
    }),
  );
});
