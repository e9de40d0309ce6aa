/** Black or white, whichever has more contrast on a `#rgb` or `#rrggbb` colour. Anything else gives `undefined`. */
export function inkOn(colour: string): string | undefined {
  if (!/^#([\da-f]{3}){1,2}$/i.test(colour)) return;
  const digits = colour.length === 4 ? colour.replace(/\w/g, '$&$&') : colour;
  const luminance = [0.2126, 0.7152, 0.0722].reduce((sum, weight, index) => {
    const channel = Number.parseInt(digits.slice(1 + index * 2, 3 + index * 2), 16) / 255;
    return sum + weight * ((channel + 0.055) / 1.055) ** 2.4;
  }, 0);
  return luminance > 0.179 ? '#000' : '#fff';
}
