export type Payload = string | Blob | ArrayBuffer | ArrayBufferView;

const utf8 = new TextEncoder();

export function byteLength(data: Payload): number {
  if (typeof data === "string") return utf8.encode(data).length;
  return "size" in data ? data.size : data.byteLength;
}

/** What `send` would make of its argument. The tags also match objects from another frame. */
export function toPayload(data: unknown): Payload {
  if (typeof data === "string" || ArrayBuffer.isView(data)) return data;
  const tag = (data as { [Symbol.toStringTag]?: string } | null | undefined)?.[Symbol.toStringTag];
  return tag === "ArrayBuffer" || tag === "Blob" || tag === "File" ? (data as Payload) : `${data}`;
}

/** Games reuse their send buffer, so a message that waits needs its own bytes. */
export function copyOf(data: Payload): Payload {
  if (typeof data === "string" || "size" in data) return data;
  if (!ArrayBuffer.isView(data)) return data.slice(0);
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
}
