/** JSON that the owner typed. What it throws is fit to show. */
export function parseObject(text = ''): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Error(`This is not valid JSON: ${(error as Error).message}`);
  }
  if (Array.isArray(value) || Object(value) !== value) throw new Error('Write one JSON object, in { and }.');
  return value as Record<string, unknown>;
}
