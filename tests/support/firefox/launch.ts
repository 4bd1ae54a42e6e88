import { type Browser, launch } from "puppeteer-core";

/** Beside Puppeteer's own, which turn off updates and telemetry. With no DNS, what they miss finds no host. */
const OFFLINE = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "dom.push.connection.enabled": false,
  "browser.region.network.url": "",
  "extensions.systemAddon.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
};

/** Starts Firefox on a throwaway profile, with the extension in `folder` loaded. */
export async function launchFirefox(executablePath: string, folder: string, downloads: string): Promise<Browser> {
  const browser = await launch({
    browser: "firefox",
    executablePath,
    defaultViewport: null,
    // Only a script with the browser's own privileges can open DevTools.
    args: ["--remote-allow-system-access", "--width=1400", "--height=900"],
    // Firefox then aborts rather than connect to anything but loopback.
    env: { ...process.env, MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1" },
    extraPrefsFirefox: {
      ...OFFLINE,
      "devtools.toolbox.footer.height": 450,
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
      "browser.download.alwaysOpenPanel": false,
    },
  });
  try {
    await browser.installExtension(folder);
    return browser;
  } catch (error) {
    await browser.close();
    throw error;
  }
}
