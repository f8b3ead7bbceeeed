import { view } from "longhaul";
import { chromium, type Page } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";

const browser = chromium.launch({ executablePath: "/usr/bin/chromium" });
afterAll(async () => (await browser).close());

/** The viewer of a folder, in a page that must raise no error and ask no other server. */
export async function visit(options: Parameters<typeof view>[0]): Promise<Page> {
  const viewer = await view({ ...options, port: 0, warn() {} });
  const page = await (await browser).newPage();
  const faults: string[] = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on(
    "request",
    (request) => /^(?:http:\/\/127\.0\.0\.1|blob|data):/.test(request.url()) || faults.push(request.url()),
  );
  onTestFinished(async () => {
    await page.close();
    await viewer.close();
    expect(faults).toEqual([]);
  });
  await page.goto(viewer.url);
  return page;
}

export function expectText(page: Page, selector: string) {
  return expect.poll(() => page.locator(selector).first().innerText(), { timeout: 60_000 });
}
