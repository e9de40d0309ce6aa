const PATHS = {
  chat: 'M12 3.5a8.5 8.5 0 1 1-4.2 15.9L3.5 20.5l1.1-4.3A8.5 8.5 0 0 1 12 3.5Z',
  close: 'm6 6 12 12M18 6 6 18',
  send: 'M12 19V5m-6 6 6-6 6 6',
  restart: 'M5 12a7.5 7.5 0 1 0 2.5-5.6L5 8.7M5 4.2v4.5h4.5',
  person: 'M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8ZM5 20.5c.8-3.4 3.5-5 7-5s6.2 1.6 7 5',
  page: 'M6 3h8l5 5v13H6ZM14 3v5h5',
};

const SVG = 'http://www.w3.org/2000/svg';

export function icon(name: keyof typeof PATHS): SVGElement {
  const picture = document.createElementNS(SVG, 'svg');
  picture.setAttribute('viewBox', '0 0 24 24');
  picture.setAttribute('aria-hidden', 'true');
  picture.appendChild(document.createElementNS(SVG, 'path')).setAttribute('d', PATHS[name]);
  return picture;
}
