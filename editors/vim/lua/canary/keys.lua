-- Neovim fires CursorMoved for a timer's moves too, so there the plugin listens for keys.

local function on_key(_, typed)
  -- Before 0.10 there is no `typed`, but a key that a plugin plays has the plugin below it on a stack:
  -- Vimscript's, or Lua's under this function, pcall and the dispatcher.
  local is_input = typed ~= '' and (typed or (vim.fn.expand('<sfile>') == '' and not debug.getinfo(4)))
  if is_input then
    vim.fn['canary#on_input']()
  end
end

return {
  listen = function()
    vim.on_key(on_key, vim.api.nvim_create_namespace('canary'))
  end,
}
