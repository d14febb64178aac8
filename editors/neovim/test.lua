-- Drives Neovim's own client with the settings beside this file. It saves nothing. See .ci/editors.
local here = vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, "S").source:sub(2)))
dofile(here .. "/btgen.lua")
vim.cmd("filetype on")
vim.cmd.edit(vim.fs.normalize(here .. "/../testdata/pond.bt"))
local tree = vim.api.nvim_get_current_buf()

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
end

local function await(what, done)
  assert(vim.wait(120000, done, 20), what .. " did not come:\n" .. text(0) .. "\n" .. vim.inspect(vim.diagnostic.get(tree)))
  print("ok   " .. what .. "\n")
end

local function has(buffer, part)
  return function() return text(buffer):find(part, 1, true) ~= nil end
end

local function go_to(word)
  vim.api.nvim_set_current_buf(tree)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(word, "c") > 0, word)
end

local function floating(part)
  return function()
    return vim.iter(vim.api.nvim_list_wins()):any(function(window)
      return vim.api.nvim_win_get_config(window).relative ~= "" and has(vim.api.nvim_win_get_buf(window), part)()
    end)
  end
end

local function marked()
  return vim.tbl_map(function(d)
    return vim.api.nvim_buf_get_text(tree, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
  end, vim.diagnostic.get(tree))
end

await("a problem after an emoji", function() return vim.deep_equal(marked(), { "bask" }) end)

await("colours", function()
  local tokens = vim.lsp.semantic_tokens.get_at_pos(tree, 1, 4) or {}
  return #tokens > 0 and tokens[1].type == "class"
end)

go_to("hungry")
vim.lsp.buf.hover()
await("hover", floating("whether a frog should eat"))

go_to("1s")
vim.lsp.buf.signature_help()
await("signature help", floating("Wait(length)"))

go_to("hunt")
vim.lsp.buf.definition()
await("a definition in Go", function() return vim.fn.expand("%:t") == "pond.go" and vim.fn.expand("<cword>") == "hunt" end)
local go = vim.api.nvim_get_current_buf()

go_to("bask")
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find("^Declare") ~= nil end })
await("a stub", has(go, "func (p *Pond) bask(i int) bt.Status {"))

go_to("rest(")
vim.lsp.buf.rename("doze")
await("renaming", function() return has(tree, "@ doze()")() and has(tree, "subtree doze()")() end)

go_to("bask")
vim.cmd("normal! ciwhu")
vim.cmd("normal! l")
await("a problem as it is typed", function() return vim.deep_equal(marked(), { "hu" }) end)
local client = vim.lsp.get_clients({ bufnr = tree })[1]
local answer = client:request_sync("textDocument/completion", vim.lsp.util.make_position_params(0, client.offset_encoding), 60000, tree)
local items = answer.result.items
assert(#items == 1 and items[1].label == "hunt", vim.inspect(items))
vim.lsp.util.apply_text_edits({ items[1].textEdit }, tree, client.offset_encoding)
await("completion", function() return has(tree, "{ task(hunt), @")() and #marked() == 0 end)

local formatted = text(tree)
vim.cmd("%left")
vim.lsp.buf.format({ timeout_ms = 60000 })
await("formatting", function() return text(tree) == formatted end)

client:stop()
await("the end of the server", function() return #vim.lsp.get_clients() == 0 end)
