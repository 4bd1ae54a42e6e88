import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";
import { writeStoreZips } from "../scripts/package.ts";
import { EXTENSION } from "./support/browser.ts";

function open(path: string) {
  const files = unzipSync(readFileSync(path));
  return { files, manifest: JSON.parse(strFromU8(files["manifest.json"])) };
}

test("each store's zip has its own manifest keys, and every file that they name", () => {
  const [chrome, firefox] = writeStoreZips(EXTENSION, test.info().outputPath()).map(open);

  expect(chrome.manifest.background).toEqual({ service_worker: "background.js" });
  expect(chrome.manifest).toHaveProperty("minimum_chrome_version");
  expect(chrome.manifest).not.toHaveProperty("browser_specific_settings");
  expect(firefox.manifest.background).toEqual({ scripts: ["background.js"] });
  expect(firefox.manifest).not.toHaveProperty("minimum_chrome_version");
  expect(firefox.manifest.browser_specific_settings.gecko).toMatchObject({
    id: expect.stringMatching(/^\{[\da-f-]{36}\}$/),
    data_collection_permissions: { required: ["none"] },
  });

  for (const { files, manifest } of [chrome, firefox]) {
    const named = JSON.stringify(manifest).match(/[\w/]+\.(js|html|png)(?=")/g);
    expect(Object.keys(files)).toEqual(expect.arrayContaining([...named, "extension/panel.html", "LICENSE"]));
    expect(Object.keys(files).filter((path) => /\.(map|tsx?)$/.test(path))).toEqual([]);
    expect(manifest.description.length, "Chrome's limit").toBeLessThanOrEqual(132);
    for (const size of [16, 32, 48, 128]) {
      const png = Buffer.from(files[manifest.icons[size]]);
      expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([size, size]);
    }
  }
});
