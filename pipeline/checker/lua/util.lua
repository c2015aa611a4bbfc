-- The error type of messages.py, and small helpers that the other modules share.
local util = {}

-- An answer error is a table with a message key, and with the message's details as its array part.
function util.answer_error(key, ...)
  return { key = key, ... }
end

-- Calls a function, and returns its result or else the answer error that it raises. Other errors propagate.
function util.try_call(action, ...)
  local ok, result = pcall(action, ...)
  if not ok and type(result) ~= "table" then error(result, 0) end
  return result
end

function util.truncate(text)
  return #text <= MAX_QUOTED and text or text:sub(1, MAX_QUOTED) .. "..."
end

function util.index_of(list, wanted)
  for index, item in ipairs(list) do
    if item == wanted then return index end
  end
end

-- Returns the items that pass `keep`. Without `keep`, returns a copy of the list.
function util.filter(list, keep)
  local kept = {}
  for index, item in ipairs(list) do
    if not keep or keep(item, index) then kept[#kept + 1] = item end
  end
  return kept
end

-- Returns a copy of a list with one more item.
function util.appended(list, item)
  local copy = util.filter(list)
  copy[#copy + 1] = item
  return copy
end

function util.slice(list, first, last)
  local kept = {}
  for index = first, last or #list do kept[#kept + 1] = list[index] end
  return kept
end

return util
