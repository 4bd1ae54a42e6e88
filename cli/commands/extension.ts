import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { InputError } from "../../trace/schema.ts";
import { EXTENSION_FOLDER } from "../paths.ts";

export function addExtension(program: Command): void {
  program
    .command("extension")
    .description("Print the folder of the built extension.")
    .addHelpText("after", '\nAt chrome://extensions, turn on Developer mode, choose "Load unpacked" and pick it.')
    .action(() => {
      const folder = resolve(EXTENSION_FOLDER);
      if (!existsSync(join(folder, "manifest.json"))) {
        throw new InputError(`There is no extension in ${folder}. Reinstall, or in a clone run: npm run build`);
      }
      process.stdout.write(`${folder}\n`);
    });
}
