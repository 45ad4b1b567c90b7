// The browser's half of `ci/editors BINARY code-server`. It is not packed into the extension.
// usage: node trial.js CHROMIUM URL BINARY BIRD   (HOME is a throwaway one, which has no canary yet)
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { chromium } = require('playwright-core');

const [executablePath, url, binary, bird] = process.argv.slice(2);
const home = os.homedir();
// Well over the extension's period, for a busy machine.
const DEADLINE_MS = 90_000;

async function waitUntil(claim, holds) {
  const deadline = Date.now() + DEADLINE_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`waited in vain until ${claim}`);
    await new Promise((resolve) => setTimeout(resolve, 250));
  }
}

function linesUnder(folder) {
  if (!fs.existsSync(folder)) return [];
  return fs
    .readdirSync(folder, { recursive: true })
    .map((name) => path.join(folder, name))
    .filter((file) => fs.statSync(file).isFile())
    .flatMap((file) => fs.readFileSync(file, 'utf8').split('\n'));
}

const logLines = () => linesUnder(path.join(home, '.local/share/code-server/logs'));
const journalLines = () => linesUnder(path.join(home, '.canary/v1/journal'));

async function tryExtension(page) {
  const item = page.locator('.statusbar-item[id^="canary.canary"]');
  const editor = page.locator('.editor-instance .view-lines');

  await page.goto(url);
  await editor.click();
  await waitUntil('the extension started', () => logLines().some((line) => /ActivateExtension canary\.canary/.test(line)));
  await page.keyboard.type('unwatched', { delay: 100 });
  await waitUntil('the typing was on screen', async () => (await editor.innerText()).includes('unwatched'));
  if (await item.isVisible()) throw new Error('there is a status bar item without the binary');

  fs.mkdirSync(path.join(home, '.local/bin'), { recursive: true });
  fs.symlinkSync(binary, path.join(home, '.local/bin/canary'));
  await waitUntil('a presence line reached the journal', async () => {
    await page.keyboard.type('x');
    return journalLines().some((line) => line.endsWith(' presence'));
  });
  await waitUntil('the bird was on screen', async () => (await item.isVisible()) && (await item.innerText()).includes(bird));

  // Looked at last, when the calls made without the binary have surely ended.
  await page.locator('[id="status.notifications"]').click();
  await page.locator('.notifications-center.visible').waitFor();
  const notices = await page.locator('.notifications-center .notification-list-item').allTextContents();
  const errors = logLines().filter((line) => /\[error\]|^\s+at /.test(line));
  const complaints = [...notices, ...errors.filter((line) => /canary\.canary|bin\/canary/.test(line))];
  if (complaints.length > 0) throw new Error(`the extension complained:\n${complaints.join('\n')}`);
}

async function main() {
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(DEADLINE_MS);
    await tryExtension(page);
  } finally {
    await browser.close();
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
