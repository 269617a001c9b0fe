-- Runs cdot-pandoc, and tells it which files the pages are: Pandoc tells only Lua filters that.
function Pandoc(document)
  local names = quarto and { quarto.doc.input_file } or PANDOC_STATE.input_files
  local pages = pandoc.List()
  for _, name in ipairs(names) do
    pages:insert(pandoc.MetaString(name))
  end
  document.meta["cdot-pages"] = pandoc.MetaList(pages)
  local ok, result = pcall(pandoc.utils.run_json_filter, document, "cdot-pandoc")
  if not ok then
    os.exit(1) -- the filter has printed its error
  end
  return result
end
