export interface Identity {
  id?: string | number;
  name?: string;
  email?: string;
  signature?: string;
}

export interface Options {
  /** Where the script came from, with a closing slash. */
  server: string;
  bot: string;
  /** `undefined` until the page says who is there; `null` for an anonymous visitor. */
  identity: Identity | null | undefined;
  lang?: string;
  title?: string;
  greeting?: string;
  accent?: string;
  theme?: string;
  side?: string;
}

export function readOptions({ src, dataset }: HTMLScriptElement): Options {
  const { bot, visitorId: id, visitorName: name, visitorEmail: email, visitorSignature: signature } = dataset;
  if (!bot) throw new Error('Beckon: add data-bot="bot_…" to the widget’s script tag.');
  const nobody = dataset.visitor === 'later' ? undefined : null;
  const identity = id || name || email ? { id, name, email, signature } : nobody;
  return { ...dataset, server: new URL('.', src).href, bot, identity };
}
