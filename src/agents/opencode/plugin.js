import { attempt, send } from "../pipe.js";

// Every token of a reply is an event too, and those are not worth a process.
function isTelling({ type, properties }) {
  const isAResult = ["completed", "error"].includes(properties.part?.state?.status);
  return isAResult || /^(permission\.|question\.|session\.(created|idle|error|compacted))/.test(type);
}

// No field of a message says who wrote it, so a program's is known by what came just before.
const ARRIVES_WITHIN_MS = 10000;
const expected = new Set();

function expectFromAProgram(session) {
  const mark = { session };
  expected.add(mark);
  setTimeout(() => expected.delete(mark), ARRIVES_WITHIN_MS).unref();
  return mark;
}

function isFromAProgram(session) {
  return expected.delete([...expected].find((mark) => mark.session === session));
}

// All plugins send their prompts through this one object. Each call goes on as it was made.
function noticeOtherPlugins(sessions) {
  for (const name of ["prompt", "promptAsync", "command"]) {
    const original = sessions[name];
    sessions[name] = function (...args) {
      let mark;
      attempt(() => {
        mark = expectFromAProgram(args[0].path.id);
      });
      const answer = original.apply(this, args);
      // A call that fails makes no message.
      const forget = () => expected.delete(mark);
      attempt(() => answer.then((result) => result?.error && forget(), forget));
      return answer;
    };
  }
}

// The session of `opencode run --attach` may ask no questions.
function noticeAScript({ type, properties: { info } }) {
  const isMute = (rule) => rule.permission === "question" && rule.action === "deny";
  if (type === "session.created" && info.permission?.some(isMute)) expectFromAProgram(info.id);
}

// Options may stand before `run`, and the word may be only the value of one of these.
const TAKE_A_NAME = ["--prompt", "--agent", "--dir", "--model", "-m", "--session", "-s"];

function isRun(words) {
  return words.some((word, index) => word === "run" && !TAKE_A_NAME.includes(words[index - 1]));
}

export const Canary = async ({ client, directory }) => {
  attempt(() => noticeOtherPlugins(client.session));
  const tell = (event, fields) =>
    send("opencode", event, { ...fields, directory, isRun: isRun(process.argv.slice(2)) });
  return {
    event: async ({ event }) => {
      attempt(() => noticeAScript(event));
      attempt(() => isTelling(event) && tell(event.type, event.properties));
    },
    "chat.message": async (input, output) =>
      attempt(() => tell("chat.message", { input, output, isFromAProgram: isFromAProgram(input.sessionID) })),
  };
};
