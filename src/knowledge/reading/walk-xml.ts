import { Parser } from 'htmlparser2';

export interface XmlElement {
  /** Without its namespace prefix. */
  name: string;
  attributes: Record<string, string>;
  /** Its own text, without its children's. */
  text: string;
  parent?: XmlElement;
}

/** Reports each element as it closes, and builds no tree, since a sheet can hold millions. */
export function walkXml(xml: string, onElement: (element: XmlElement) => void): void {
  let open: XmlElement | undefined;
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        open = { name: name.slice(name.indexOf(':') + 1), attributes, text: '', parent: open };
      },
      ontext(text) {
        if (open) open.text += text;
      },
      onclosetag() {
        if (open) onElement(open);
        open = open?.parent;
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
}
