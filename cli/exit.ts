/** The exit status of every command. */
export const EXIT = { noFault: 0, fault: 1, noVerdict: 2 } as const;
