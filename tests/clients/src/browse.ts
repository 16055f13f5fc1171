// Usage: browse.js SERVER STEPS. Uses the explorer in Chromium, and prints what each step saw.
import { chromium } from "playwright-core";

interface Step {
  signIn?: [string, string];
  open?: string;
  fill?: Record<string, string>;
  send?: boolean;
  screenshot?: string;
}

const [server, steps] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: "/usr/bin/chromium", chromiumSandbox: process.getuid?.() !== 0 });
const page = await browser.newPage({ viewport: { width: 1200, height: 760 } });
const problems: string[] = [];
const dialogs: string[] = [];
page.on("pageerror", (error) => problems.push(error.message));
page.on("request", (request) => request.url().startsWith(server) || problems.push(request.url()));
page.on("dialog", (dialog) => dialogs.push(dialog.message()) && dialog.accept("7"));
page.setDefaultTimeout(10000);
await page.goto(`${server}/docs`);
await page.locator("#page .about").waitFor({ state: "attached" });

const seen = [];
for (const step of JSON.parse(steps) as Step[]) {
  if (step.signIn) {
    await page.fill("#user", step.signIn[0]);
    await page.fill("#secret", step.signIn[1]);
    await page.getByRole("button", { name: "Sign in" }).click();
    while ((await page.inputValue("#secret")) !== "") await page.waitForTimeout(20);
  }
  if (step.open) {
    await page.locator("nav a", { hasText: step.open }).click();
    await page.locator("h2", { hasText: step.open }).waitFor();
  }
  for (const [name, value] of Object.entries(step.fill ?? {})) await page.getByLabel(new RegExp(`^${name}`)).fill(value);
  if (step.send) {
    await page.getByRole("button", { name: "Send" }).click();
    await page.locator("#result .status").waitFor();
  }
  if (step.screenshot) await page.screenshot({ path: step.screenshot });
  const texts = (selector: string) => page.locator(selector).allTextContents();
  const selectors = { who: "#who", list: "nav a", about: ".about", cells: "td", result: "#result pre", curl: "#curl pre", mcp: "#mcp pre" };
  seen.push(Object.fromEntries(await Promise.all(Object.entries(selectors).map(async ([key, each]) => [key, await texts(each)]))));
}
console.log(JSON.stringify({ seen, problems, dialogs }));
await browser.close();
