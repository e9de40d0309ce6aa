/** The first key of each of Beckon's advisory locks: "beck" in ASCII. */
const BECKON = 0x6265636b;

/** The arguments for PostgreSQL's advisory lock functions. Such a lock belongs to one database. */
export const LOCKS = {
  /** Held by the one transaction that may write. */
  write: `${BECKON}, 1`,
  /** Held by the owner node. */
  owner: `${BECKON}, 2`,
  /** Shared by every running node. */
  nodes: `${BECKON}, 3`,
};
