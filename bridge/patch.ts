type AnyFunction = (...args: never[]) => unknown;

/**
 * Puts `wrapper` around a method. The Proxy keeps the original's name and length, and the property keeps its flags;
 * where it only shadows an inherited method, it stays out of the object's keys.
 */
export function wrapMethod<Owner extends object, Key extends keyof Owner>(
  owner: Owner,
  key: Key,
  wrapper: Owner[Key] extends (...args: infer Args) => infer Result
    ? (original: Owner[Key], self: Owner, args: Args) => Result
    : never,
): void {
  const value = new Proxy(owner[key] as AnyFunction, { apply: wrapper as ProxyHandler<AnyFunction>["apply"] });
  Object.defineProperty(owner, key, { value, writable: true, configurable: true });
}

/** Swaps a method for a plain function, which takes over its name. The property keeps its flags. */
export function replaceMethod<Owner extends object, Key extends keyof Owner & string>(
  owner: Owner,
  key: Key,
  value: Owner[Key] & AnyFunction,
): void {
  Object.defineProperty(value, "name", { value: key });
  Object.defineProperty(owner, key, { value });
}

/** Lets `adjust` change what a prototype's getter gives. */
export function wrapGetter<Owner extends object, Key extends keyof Owner>(
  prototype: Owner,
  key: Key,
  adjust: (self: Owner, value: Owner[Key]) => Owner[Key],
): void {
  const native = Object.getOwnPropertyDescriptor(prototype, key)?.get as () => Owner[Key];
  const get = new Proxy(native, { apply: (target, self: Owner) => adjust(self, target.call(self)) });
  Object.defineProperty(prototype, key, { get });
}

/** Tells `onCreate` of every instance of a global class, subclasses included. Instances stay native objects. */
export function watchConstructor<Instance extends object>(
  name: string,
  onCreate: (instance: Instance, args: unknown[]) => void,
): void {
  const scope = globalThis as unknown as Record<string, new (...args: unknown[]) => Instance>;
  const native = scope[name] as new (...args: unknown[]) => Instance;
  const watched: typeof native = new Proxy(native, {
    construct(target, args: unknown[], newTarget): Instance {
      const instance = Reflect.construct(target, args, newTarget === watched ? target : newTarget) as Instance;
      onCreate(instance, args);
      return instance;
    },
  });
  Object.defineProperty(native.prototype, "constructor", { value: watched });
  scope[name] = watched;
}

/** Reads a property as the browser gives it, whatever is later put around its getter. */
export function nativeGetter<Owner extends object, Key extends keyof Owner>(
  prototype: Owner,
  key: Key,
): (self: Owner) => Owner[Key] {
  const get = Object.getOwnPropertyDescriptor(prototype, key)?.get as () => Owner[Key];
  return (self) => get.call(self);
}
