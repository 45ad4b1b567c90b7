import { attempt, send } from "../pipe.js";

// Every token of a reply is an event too, and those are not worth a process.
function isTelling({ type, properties }) {
  const isAResult = ["completed", "error"].includes(properties.part?.state?.status);
  return isAResult || /^(permission\.|question\.|session\.(created|idle|error|compacted))/.test(type);
}

export const Canary = async ({ directory }) => {
  const tell = (event, fields) =>
    send("opencode", event, { ...fields, directory, isRun: process.argv[2] === "run" });
  return {
    event: async ({ event }) => attempt(() => isTelling(event) && tell(event.type, event.properties)),
    "chat.message": async (input, output) => attempt(() => tell("chat.message", { input, output })),
  };
};
