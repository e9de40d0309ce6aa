/** Tells of each message that is stored, changed or removed, by the id of its chat. */
export type OnChatWritten = (listener: (chatId: string) => void) => void;
