import { startDemo } from "./index.ts";

const { url } = await startDemo({ port: Number(process.argv[2] ?? 2567) });
console.log(`The demo is at ${url}/`);

// A parent that forked this process learns the address, and cannot leave it running by dying.
process.send?.(url);
process.on("disconnect", () => process.exit());
