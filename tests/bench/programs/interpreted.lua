-- Tables, strings, closures and sorting, for an interpreter.
local function tree(depth)
  return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) }
end

local function size(node)
  return node[1] and 1 + size(node[1]) + size(node[2]) or 1
end

local checksum = 0
for round = 1, tonumber(arg[1]) do
  local words, counts = {}, {}
  for i = 1, 2000 do
    words[i] = string.format("w%d", (i * 7919 + round) % 613)
  end
  for word in table.concat(words, " "):gmatch("%w+") do
    counts[word] = (counts[word] or 0) + 1
  end
  table.sort(words, function(a, b) return counts[a] < counts[b] end)
  for i = 1, 30000 do
    checksum = (checksum * 31 + i % 7) % 1000003
  end
  checksum = checksum + size(tree(10)) + #words[1]
end
print(checksum)
