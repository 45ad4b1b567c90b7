import { attempt, keepDrawing, send } from "../pipe.js";

const EVENTS = ["input", "user_bash", "tool_result", "turn_end", "agent_end", "session_compact"];

function describe(ctx) {
  const session = ctx.sessionManager.getSessionId();
  return { mode: ctx.mode, cwd: ctx.cwd, model: ctx.model?.id, session };
}

// A handler that returned anything would change what pi does.
export default function (pi) {
  let stop = () => {};
  for (const name of EVENTS) {
    pi.on(name, (event, ctx) =>
      attempt(() => {
        const { text, source, outcome, toolName, toolCallId, input, content, isError } = event;
        const told = { text, source, outcome, toolName, toolCallId, input, content, isError };
        send("pi", name, { ...told, ctx: describe(ctx) });
      }),
    );
  }
  pi.on("session_start", (_, ctx) =>
    attempt(() => {
      stop();
      const show = (frame) =>
        ctx.ui.setWidget("canary", frame ? frame.split("\n") : undefined, { placement: "belowEditor" });
      if (ctx.mode === "tui") stop = keepDrawing("pi", () => describe(ctx), show);
    }),
  );
  pi.on("session_shutdown", () => stop());
}
