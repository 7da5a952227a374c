-- Builds nested tables and serialises them: tables that grow, short strings, and a busy collector.
local function build(depth, seed)
  local node = {name = "n" .. seed % 5000}
  if depth > 0 then
    for child = 1, 3 do node[child] = build(depth - 1, seed * 3 + child) end
  end
  return node
end

local function serialise(node)
  local parts = {node.name}
  for _, child in ipairs(node) do parts[#parts + 1] = serialise(child) end
  return "(" .. table.concat(parts, " ") .. ")"
end

local recent, bytes = {}, 0
for round = 1, 150 do
  local document = build(7, round)
  recent[round % 20] = document
  bytes = bytes + #serialise(document)
end
print(bytes)
