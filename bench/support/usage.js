// Loaded ahead of a measured program, to say what it used as it exits.
import { writeSync } from "node:fs";

process.on("exit", () => {
  writeSync(3, JSON.stringify({ seconds: process.uptime(), megabytes: process.resourceUsage().maxRSS / 1024 }));
});
