import type { Call, Tool } from './chat-request.ts';
import type { Schema, Sequence } from './engine-types.ts';
import { toGrammarSchema } from './grammar-schema.ts';
import type { Engine } from './load-engine.ts';
import { readParagraphs } from './read-paragraphs.ts';

interface ToolRouter {
  warm(signal: AbortSignal): Promise<void>;
  route(tools: Tool[], message: string, signal: AbortSignal): Promise<Call | undefined>;
}

const CONTEXT_TOKENS = 2048;
const MAX_TOOLS = 24;
const MAX_MESSAGE_CHARACTERS = 600;
const MAX_ARGUMENT_TOKENS = 160;

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** A task stands at the start of a long message, and a question at its end. */
const endsOf = (text: string): string =>
  text.length <= MAX_MESSAGE_CHARACTERS
    ? text
    : `${text.slice(0, MAX_MESSAGE_CHARACTERS / 2)} … ${text.slice(-MAX_MESSAGE_CHARACTERS / 2)}`;

/**
 * Chooses a tool for a model that is too small to do so while it chats: the model continues a list of worked
 * examples, held to the tools' names and then to the chosen tool's schema.
 */
export function createToolRouter({ library, llama, model, read, lane }: Engine): ToolRouter {
  const [heading, ...examples] = readParagraphs('tool-examples');
  const opening = model.tokenize([heading, ...examples.slice(0, -1)].join('\n\n'));
  const actionOf = (example: string): string | undefined => /^Action: (\S+)/m.exec(example)?.[1];

  // Examples of tools that are not on offer stay in: the contrast makes the model better at the others.
  const exampled = examples.flatMap((example) => actionOf(example) ?? []);

  // The model takes odd sentences for requests, so these tools also need one of their words in the message. Most
  // messages have none, and then the model is not asked at all.
  const cues = new Map(
    readParagraphs('tool-cues').map((line) => [line.split(' ', 1)[0], new RegExp(line.replace(/^\S+ /, ''), 'i')]),
  );

  const sequenceFor = (): Promise<Sequence> => lane('router', CONTEXT_TOKENS);

  /** The tools that have no example come late, so that the opening is the same whatever is on offer. */
  function prompt(tools: Tool[], message: string): number[] {
    const described = tools
      .filter(({ name }) => !exampled.includes(name))
      .map(
        ({ name, description }) => `Message: ${oneLine(description).split('. ')[0]?.slice(0, 120)}\nAction: ${name}`,
      );
    const last = `Message: ${oneLine(endsOf(message))}\nAction:`;
    return [...opening, ...model.tokenize(['', ...described, examples.at(-1), last].join('\n\n'))];
  }

  /**
   * The model fills any property that it is shown, and mixes up choices such as adding and removing. So it sees only
   * the required properties and those in the tool's examples, and of their choices only those that an example makes.
   */
  function essentials({ name, parameters }: Tool): Schema & { required: string[] } {
    const shown = examples.filter((example) => actionOf(example) === name).join();
    const properties = Object.entries<Schema>({ ...(parameters.properties as object) })
      .filter(([key]) => shown.includes(`"${key}":`) || (parameters.required as string[] | undefined)?.includes(key))
      .map(([key, property]): [string, Schema] => {
        const choices = (property.enum as unknown[] | undefined)?.filter((value) =>
          shown.includes(`"${key}": "${value}"`),
        );
        return [key, choices?.length ? { enum: choices } : property];
      });
    return { type: 'object', properties: Object.fromEntries(properties), required: properties.map(([key]) => key) };
  }

  /** Writes under a grammar until `parse` makes something of the text. */
  async function write<T>(
    sequence: Sequence,
    tokens: number[],
    grammar: unknown,
    signal: AbortSignal,
    parse: (text: string) => T | undefined,
  ): Promise<T | undefined> {
    if (tokens.length + MAX_ARGUMENT_TOKENS > CONTEXT_TOKENS) return undefined;
    await read(sequence, tokens, opening, signal);
    const grammarEvaluationState = new library.LlamaGrammarEvaluationState({ model, grammar });
    const written: number[] = [];
    for await (const token of sequence.evaluate(tokens.slice(-1), { grammarEvaluationState })) {
      signal.throwIfAborted();
      written.push(token);
      const result = parse(model.detokenize(written));
      if (result !== undefined || written.length === MAX_ARGUMENT_TOKENS) return result;
    }
    return undefined;
  }

  async function route(offered: Tool[], message: string, signal: AbortSignal): Promise<Call | undefined> {
    const tools = offered.filter(({ name }) => cues.get(name)?.test(message) ?? true).slice(0, MAX_TOOLS);
    if (!tools.length) return undefined;
    const sequence = await sequenceFor();
    const tokens = prompt(tools, message);
    const names = [...new Set([...exampled, ...tools.map(({ name }) => name)])];
    const grammar = `root ::= (${names.map((name) => JSON.stringify(` ${name}`)).join(' | ')}) [ \\n]`;
    const name = await write(sequence, tokens, await llama.createGrammar({ grammar }), signal, (text) => {
      const possible = names.filter((candidate) => ` ${candidate} `.startsWith(text.replace('\n', ' ')));
      return possible.length === 1 ? possible[0] : undefined;
    });
    const tool = tools.find((candidate) => candidate.name === name);
    if (!tool) return undefined;
    const schema = essentials(tool);
    if (!schema.required.length) return { name: tool.name, args: {} };
    const schemaGrammar = await llama.createGrammarForJsonSchema(toGrammarSchema(schema));
    return write(sequence, [...tokens, ...model.tokenize(` ${name}\n`)], schemaGrammar, signal, (text) => {
      try {
        return { name: tool.name, args: JSON.parse(text) };
      } catch {
        return undefined;
      }
    });
  }

  async function warm(signal: AbortSignal): Promise<void> {
    await read(await sequenceFor(), prompt([], ''), opening, signal);
  }

  return { warm, route };
}
