import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  testMatch: "**/*.spec.ts",
  retries: 0,
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  // Tests measure round trips and rates, which a second browser on the same cores would disturb.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
});
