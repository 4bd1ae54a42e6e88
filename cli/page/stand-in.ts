// These functions run in the page, from their source text, so they can use nothing from around them.

/** Takes one of the bridge's messages to the host, and brings back the commands that answer it. */
type Binding = (text?: unknown) => Promise<string[]>;

export interface Names {
  binding: string;
  fromBridge: string;
  toBridge: string;
}

/** Does the work of the extension's content script. */
export function relayToHost({ binding, fromBridge, toBridge }: Names): void {
  const post = Reflect.get(window, binding) as Binding;
  document.addEventListener(fromBridge, (event) => {
    const { detail } = event as CustomEvent<unknown>;
    if (typeof detail !== "string") return;
    post(detail).then(
      (answers) => answers.forEach((answer) => document.dispatchEvent(new CustomEvent(toBridge, { detail: answer }))),
      // A host that is gone must not become an unhandled rejection in the game.
      () => {},
    );
  });
  // By `pagehide`, when the bridge seals its last batch, Chromium no longer passes on calls to a binding.
  addEventListener("beforeunload", () =>
    document.dispatchEvent(new CustomEvent(toBridge, { detail: '{"type":"seal"}' })),
  );
}

export function commandBridge({ toBridge, command }: Names & { command: string }): void {
  document.dispatchEvent(new CustomEvent(toBridge, { detail: command }));
}

/** Resolves once the host has heard the batch that is open now. */
export async function awaitDelivery({ binding, toBridge }: Names): Promise<void> {
  const post = Reflect.get(window, binding) as Binding;
  // The answer to the first status may still be on its way, and nothing is sent before it.
  await post();
  document.dispatchEvent(new CustomEvent(toBridge, { detail: '{"type":"seal"}' }));
  await post();
}
