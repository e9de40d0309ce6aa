export function npmCommand(
  npmArgs: string[],
  env?: NodeJS.ProcessEnv,
): { program: string; args: string[]; env: NodeJS.ProcessEnv };
