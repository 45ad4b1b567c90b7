const { execFile } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const vscode = require('vscode');

const PERIOD_MS = 30_000;
const TIMEOUT_MS = 5_000;

// These come before PATH, which an editor started from the desktop does not get from the shell.
const USUAL_FOLDERS = [
  '~/.local/bin',
  '~/.cargo/bin',
  '/opt/homebrew/bin',
  '/usr/local/bin',
  '/home/linuxbrew/.linuxbrew/bin',
];

function expandHome(file) {
  return file.startsWith('~/') ? path.join(os.homedir(), file.slice(2)) : file;
}

function candidates() {
  const setting = vscode.workspace.getConfiguration('canary').get('path');
  const folders = [...USUAL_FOLDERS, ...(process.env.PATH ?? '').split(path.delimiter)];
  const files = setting ? [String(setting)] : folders.map((folder) => path.join(folder, 'canary'));
  // A relative path could name a program in the workspace.
  return files.map(expandHome).filter((file) => path.isAbsolute(file));
}

async function isProgram(file) {
  try {
    await fs.promises.access(file, fs.constants.X_OK);
    return (await fs.promises.stat(file)).isFile();
  } catch {
    return false;
  }
}

// Searches at each call, so that installing or removing canary needs no reload.
async function findCanary() {
  for (const file of candidates()) {
    if (await isProgram(file)) return file;
  }
  return undefined;
}

// Any failure reads as empty output.
async function outputOf(subcommand) {
  const canary = await findCanary();
  if (!canary) return '';
  const options = { cwd: os.homedir(), timeout: TIMEOUT_MS, killSignal: 'SIGKILL' };
  return new Promise((resolve) => {
    execFile(canary, [subcommand], options, (error, output) => resolve(error ? '' : output));
  }).catch(() => '');
}

function oneAtATime(task) {
  let running = false;
  return async () => {
    if (running) return;
    running = true;
    try {
      await task();
    } finally {
      running = false;
    }
  };
}

// VS Code draws `$(name)` as an icon; a zero-width space keeps it text.
function asPlainRow(output) {
  return output.split('\n')[0].trimEnd().replaceAll('$(', '$\u200b(');
}

function activate(context) {
  const item = vscode.window.createStatusBarItem('bird', vscode.StatusBarAlignment.Right);
  item.name = 'canary';

  const touch = oneAtATime(() => outputOf('touch'));
  const draw = oneAtATime(async () => {
    item.text = asPlainRow(await outputOf('line'));
    if (item.text) item.show();
    else item.hide();
  });
  const update = async () => {
    const { active, focused } = vscode.window.state;
    if (active && focused) await touch();
    await draw();
  };

  const timer = setInterval(update, PERIOD_MS);
  context.subscriptions.push(
    item,
    { dispose: () => clearInterval(timer) },
    vscode.window.onDidChangeWindowState(update),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('canary') && draw()),
  );
  update();
}

module.exports = { activate };
