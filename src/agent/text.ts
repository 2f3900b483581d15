/** Marks text as the harness's own, as the system prompt explains. */
export const asNote = (text: string): string => `<harness>${text}</harness>`;

export const withNote = (text: string, note: string): string => `${text}\n\n${asNote(note)}`;
