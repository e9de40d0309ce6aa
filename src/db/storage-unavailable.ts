/**
 * The database is out of reach, full or stuck, through no fault of the request. A commit that ends in this may still
 * have been stored. The message is safe to show to anyone, and `cause` has the detail.
 */
export class StorageUnavailableError extends Error {
  constructor(cause: unknown) {
    super('Beckon cannot use its database just now. Try again shortly.', { cause });
  }
}
