-- A figure that Quarto numbers. The div holds its picture and its caption.
local function numbered(div)
  if div.classes:includes("cdot-float") then
    local attr = pandoc.Attr(div.identifier, { "cdot" }, div.attributes)
    local picture, caption = pandoc.Blocks({ div.content[1] }), div.content[2]
    return (quarto.FloatRefTarget({ attr = attr, type = "Figure", content = picture, caption_long = caption }))
  end
end

-- Runs cdot-pandoc, and tells it which files the pages are: Pandoc tells only Lua filters that.
function Pandoc(document)
  local names = quarto and { quarto.doc.input_file } or PANDOC_STATE.input_files
  local pages = pandoc.List()
  for _, name in ipairs(names) do
    pages:insert(pandoc.MetaString(name))
  end
  document.meta["cdot-pages"] = pandoc.MetaList(pages)
  document.meta["cdot-quarto"] = quarto and true or nil
  local ok, result = pcall(pandoc.utils.run_json_filter, document, "cdot-pandoc")
  if not ok then
    os.exit(1) -- the filter has printed its error
  end
  return quarto and result:walk({ Div = numbered }) or result
end
