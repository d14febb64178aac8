vim.filetype.add({ extension = { bt = "bt" } })

vim.lsp.config("btgen", {
  filetypes = { "bt" },
  root_markers = { "go.mod" },
  -- Each module gets the btgen that its go.mod names.
  cmd = function(dispatchers, config)
    local cmd = config.root_dir and { "go", "tool", "btgen", "lsp" } or { "btgen", "lsp" }
    return vim.lsp.rpc.start(cmd, dispatchers, { cwd = config.root_dir })
  end,
  on_attach = function(client, buffer)
    vim.bo[buffer].commentstring = "// %s"
    vim.lsp.completion.enable(true, client.id, buffer, { autotrigger = true })
  end,
})
vim.lsp.enable("btgen")
