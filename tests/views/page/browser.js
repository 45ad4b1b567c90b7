// Drives Chromium over a pipe, by the DevTools protocol. It opens no socket and resolves no name.

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { pathToFileURL } = require("node:url");

const OPTIONS = [
  "--headless",
  "--no-sandbox",
  "--disable-gpu",
  "--no-proxy-server",
  "--disable-background-networking",
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--remote-debugging-pipe",
  "--user-data-dir=chromium-profile",
];
const DEADLINE_MS = 120_000;

class Browser {
  #process = spawn("chromium", OPTIONS, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  #waiting = new Map();
  #lastId = 0;
  #sessionId;

  constructor() {
    let unread = "";
    this.#process.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop();
      for (const message of messages.map((json) => JSON.parse(json))) {
        this.#waiting.get(message.id)?.(message);
      }
    });
  }

  async send(method, params = {}) {
    const id = ++this.#lastId;
    const reply = new Promise((resolve) => this.#waiting.set(id, resolve));
    this.#process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.#sessionId })}\0`);
    const { result, error } = await reply;
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  /** Loads a file in a new tab, as a device with this screen would. */
  async open(file, screen, fragment = "") {
    this.#sessionId = undefined;
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    this.#sessionId = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    await this.send("Emulation.setDeviceMetricsOverride", { deviceScaleFactor: 1, ...screen });
    await this.send("Page.navigate", { url: pathToFileURL(file) + fragment });
    await this.until(() => location.protocol === "file:" && document.readyState === "complete");
  }

  /** Runs a function in the page, and gives what it returns. */
  async run(code, ...values) {
    const expression = `(${code})(...${JSON.stringify(values)})`;
    const reply = await this.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
    if (reply.exceptionDetails) throw new Error(reply.result.description);
    return reply.result.value;
  }

  /** Runs a function in the page until it returns something true. */
  async until(code, ...values) {
    const deadline = Date.now() + DEADLINE_MS;
    while (Date.now() < deadline) {
      const value = await this.run(code, ...values);
      if (value) return value;
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    throw new Error(`this never came true: ${code}`);
  }

  async close() {
    this.#sessionId = undefined;
    this.send("Browser.close");
    await once(this.#process, "exit");
  }
}

module.exports = { Browser };
