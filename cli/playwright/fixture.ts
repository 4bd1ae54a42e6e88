import {
  test as base,
  type Page,
  type PlaywrightTestArgs,
  type PlaywrightTestOptions,
  type PlaywrightWorkerArgs,
  type PlaywrightWorkerOptions,
  type TestType,
} from "@playwright/test";
import { PagePrediction } from "./page-prediction.ts";
import type { Prediction } from "./types.ts";

export interface PredictionFixtures {
  prediction: Prediction;
}

const TRACE_NAME = "mispredict.jsonl.gz";
const recorded = new WeakMap<Page, PagePrediction>();

async function predictionOf(page: Page): Promise<PagePrediction> {
  const prediction = recorded.get(page) ?? (await PagePrediction.attach(page));
  recorded.set(page, prediction);
  return prediction;
}

export const test: TestType<
  PlaywrightTestArgs & PlaywrightTestOptions & PredictionFixtures,
  PlaywrightWorkerArgs & PlaywrightWorkerOptions
> = base.extend<PredictionFixtures>({
  // The bridge must be there before the game loads, and a hook or another fixture may load it before `prediction` is
  // set up. An automatic fixture would do too, but would open a page for tests that need none.
  page: async ({ page }, use) => {
    await predictionOf(page);
    await use(page);
  },

  prediction: async ({ page }, use, testInfo) => {
    const prediction = await predictionOf(page);
    await use(prediction);
    if (testInfo.status === "passed" || testInfo.status === "skipped") return;
    const path = testInfo.outputPath(TRACE_NAME);
    if (await prediction.salvageTrace(path)) {
      await testInfo.attach(TRACE_NAME, { path, contentType: "application/gzip" });
    }
  },
});
