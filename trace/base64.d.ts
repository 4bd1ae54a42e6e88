// Chrome 140 and Firefox 133 have these; TypeScript 5.9's library does not describe them yet.
interface Uint8Array {
  toBase64(): string;
}

interface Uint8ArrayConstructor {
  fromBase64(text: string): Uint8Array<ArrayBuffer>;
}
