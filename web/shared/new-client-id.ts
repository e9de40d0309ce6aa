/** Not `randomUUID`, which a page served over plain HTTP lacks. */
export const newClientId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');
