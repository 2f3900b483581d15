// Apart from claim-words.ts, because the web page bundles this and cannot load Node's modules.

/** Words of a worker's, marked as such. Empty if there are none. */
export const workerSays = (words: string | undefined): string => (words ? `The worker says: ${words}` : "");
