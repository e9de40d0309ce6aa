/** A file or page that cannot become knowledge. The message tells its owner why, and trying again does not help. */
export class Unreadable extends Error {}
