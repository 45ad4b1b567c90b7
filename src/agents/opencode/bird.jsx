import { createSignal } from "solid-js";
import { keepDrawing } from "../pipe.js";

export default {
  id: "canary",
  tui: async (api) => {
    const [frame, show] = createSignal("");
    const describe = () => ({ cwd: process.cwd(), session: api.route.current.params?.sessionID });
    api.lifecycle.onDispose(keepDrawing("opencode", describe, show));
    const bird = () => (
      <box flexShrink={0} paddingLeft={2} visible={frame() !== ""}>
        <text>{frame()}</text>
      </box>
    );
    api.slots.register({ slots: { app_bottom: bird } });
  },
};
