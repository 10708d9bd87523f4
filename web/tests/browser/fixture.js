import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { preview } from "vite";

export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--enable-unsafe-swiftshader", "--disable-quic"],
});
after(() => browser.close());

/** Serves a folder of static files on loopback, and returns its address. */
export async function serve(outDir) {
  const options = { host: "127.0.0.1", port: 0 };
  const server = await preview({ configFile: false, logLevel: "silent", build: { outDir }, preview: options });
  after(() => server.close());
  return server.resolvedUrls.local[0];
}

/** A page that fails its test if it throws, or asks anything of another host. */
export async function newPage(t, options) {
  const page = await browser.newPage({ viewport: { width: 400, height: 300 }, ...options });
  const faults = [];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => faults.push(error));
  page.on(
    "request",
    (request) => /^(blob:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()),
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  return page;
}
