// Written by canary setup, which replaces or removes it whole.
import { spawn } from "node:child_process";

const CANARY = "@CANARY@";
const PATIENCE_MS = 2000;
const MAX_WAITING = 200;

// Resolves to what canary printed, or to nothing. It never throws, prints or holds the agent up.
function run(words, payload) {
  return new Promise((resolve) => {
    const input = JSON.stringify({ ...payload, pid: process.pid }, shortened);
    const options = { stdio: ["pipe", "pipe", "ignore"], detached: true };
    const child = spawn("/bin/sh", ["-c", `${CANARY} ${words}`], options);
    const chunks = [];
    const timer = setTimeout(() => {
      resolve("");
      attempt(() => process.kill(-child.pid, "SIGKILL"));
    }, PATIENCE_MS);
    const finish = () => {
      clearTimeout(timer);
      resolve(Buffer.concat(chunks).toString().trim());
    };
    child.on("error", finish).on("close", finish);
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.stdin.on("error", () => {}).end(input);
  }).catch(() => "");
}

// A tool's whole output would put a payload past canary's limit.
function shortened(_key, value) {
  const isLong = typeof value === "string" && value.length > 8000;
  return isLong ? value.slice(0, 4000) + value.slice(-4000) : value;
}

export function attempt(action) {
  try {
    action();
  } catch {}
}

let queue = Promise.resolve();
let waiting = 0;

// In order, and without waiting.
export function send(agent, event, payload) {
  if (waiting >= MAX_WAITING) return;
  const at = Date.now() / 1000;
  waiting += 1;
  queue = queue.then(() => run(`hook ${agent}`, { event, at, payload })).then(() => waiting--);
}

// Shows the bird once a second, and gives the function that stops it.
export function keepDrawing(agent, describe, show) {
  let timer;
  let isStopped = false;
  const draw = async () => {
    let session;
    attempt(() => {
      session = describe();
    });
    const frame = await run("statusline", { agent, columns: process.stdout.columns, ...session });
    if (isStopped) return;
    attempt(() => show(frame));
    timer = setTimeout(draw, 1000);
    timer.unref();
  };
  draw();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}
