const PROTOCOLS = /^vite-(hmr|ping)$/;
const PATHS =
  /\/(_next\/(webpack-|turbopack-)?hmr|__webpack_hmr|_bun\/hmr|sockjs-node|ng-cli-ws|livereload|browser-sync|rsbuild-hmr)\b|\.html\/ws$/;
/** webpack-dev-server listens on `/ws`, as many games do, so only its greeting gives it away. */
const GREETING = /^\{"type":"(hot|liveReload)"\}$/;

export function isHotReloadAddress(url: string, protocols: unknown): boolean {
  return (
    PATHS.test(new URL(url).pathname) ||
    [protocols].flat().some((name) => typeof name === "string" && PROTOCOLS.test(name))
  );
}

export function isHotReloadGreeting(message: unknown): boolean {
  return typeof message === "string" && GREETING.test(message);
}
