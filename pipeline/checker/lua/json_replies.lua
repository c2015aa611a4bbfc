-- Finds a JSON object in a reply. A port of json_replies.py.
local json_replies = {}

local OBJECT_START = "{[ \n]*[\"'][^\"']*[\"'][ \n]*:"

-- Returns the UTF-8 bytes of a code point below 65,536.
local function utf8_character(code)
  local high, middle, low = math.floor(code / 4096), math.floor(code / 64) % 64, code % 64
  if code < 128 then return string.char(code) end
  if code < 2048 then return string.char(192 + middle, 128 + low) end
  return string.char(224 + high, 128 + middle, 128 + low)
end

local function decode_escape(character, digits)
  if character == "u" and #digits == 4 then return lexer.normalize(utf8_character(tonumber(digits, 16))) end
  return JSON_ESCAPES[character] and JSON_ESCAPES[character] .. digits
end

function json_replies.split_at_last_object(text)
  local start, stop = nil, 1
  while true do
    local found = text:find(OBJECT_START, stop)
    local closing = found and select(2, text:find("^%b{}", found))
    if not closing then break end
    start, stop = found, closing
  end
  if not start then return nil end
  local members = text:sub(start + 1, stop - 1):gsub("\\(.)(%x?%x?%x?%x?)", decode_escape)
  return text:sub(1, start - 1), members, (text:sub(stop + 1):gsub("^[ \n]*%]", ""))
end

function json_replies.answer_fields(members)
  local values = {}
  for _, key in ipairs(ANSWER_KEYS) do
    local last
    for _, value in members:gmatch("[\"']" .. key .. "[\"'][ \n]*:[ \n]*([\"'])(.-)%1") do last = value end
    values[#values + 1] = last
  end
  return values
end

return json_replies
