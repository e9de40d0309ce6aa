const SENTENCE_END = /(?<=[.!?])(?<!\b(?:Dr|Mrs?|Ms|St|[A-Z])\.) |(?<=[。！？])|\n/;
const CLAUSE_START = /(?:,? (?:and|but)|[,;]) (?=(?:I|my|forget|remember)\b)/i;
const SUPPOSING = /\b(?:if|when|imagine|pretend|suppose|said|says|translate|write)\b/i;

/** What is past this is a pasted text rather than the owner's own words. */
const MAX_CHARACTERS = 2000;

/** A message in pieces that each say one thing. A sentence that supposes or quotes stays whole. */
export const clausesOf = (message: string): string[] =>
  message
    .slice(0, MAX_CHARACTERS)
    .split(SENTENCE_END)
    .flatMap((sentence) => (SUPPOSING.test(sentence) ? sentence : sentence.split(CLAUSE_START)))
    .flatMap((clause) => clause.trim().replaceAll('’', "'") || []);
