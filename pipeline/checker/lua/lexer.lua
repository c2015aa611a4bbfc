-- Splits text into lexemes. A port of lexer.py. ports.py supplies the upper-case constants.
local lexer = {}

-- One UTF-8 character, and the byte patterns of the valid printable ones.
local CHARACTER = ".[\128-\191]*"
local WELL_FORMED = {
  "^[ -~]$",
  "^[\194-\223].$",
  "^\224[\160-\191].$",
  "^[\225-\236\238\239]..$",
  "^\237[\128-\159].$",
  "^\240[\144-\191]..$",
  "^[\241-\243]...$",
  "^\244[\128-\143]..$",
}

lexer.CHARACTER = CHARACTER

function lexer.is_number(token)
  return token:find("[0-9]$") ~= nil
end

-- Returns the index of the first lexeme that has one of the tokens, or nil.
function lexer.find_token(list, tokens)
  for index, lexeme in ipairs(list) do
    if util.index_of(tokens, lexeme.token) then return index end
  end
end

-- Returns whether any lexeme is a number. With the field "raw", letters such as K do not count.
function lexer.has_number(list, field)
  for _, lexeme in ipairs(list) do
    if lexer.is_number(lexeme[field or "token"]) then return true end
  end
  return false
end

function lexer.strip_spaces(list)
  return util.filter(list, function(lexeme) return lexeme.token ~= SPACE end)
end

local function normalize_character(character)
  if NORMAL_FORMS[character] then return NORMAL_FORMS[character] end
  for _, pattern in ipairs(WELL_FORMED) do
    if character:find(pattern) then return character end
  end
  return UNPRINTABLE
end

function lexer.normalize(text)
  return (text:gsub(CHARACTER, normalize_character))
end

local function canonical_number(number)
  local whole, decimals = number:match("^0*([0-9]*)%.?([0-9]-)0*$")
  return (whole == "" and "0" or whole) .. (decimals == "" and "" or "." .. decimals)
end

-- Returns the text of the lexeme that starts at a byte index, and its token if it has one.
local function lexeme_at(text, index)
  local raw = text:match("^[0-9]*%.[0-9]+", index) or text:match("^[0-9]+", index)
  if raw then return raw, canonical_number(raw) end
  raw = text:match("^\\?[a-z]+", index)
  for _, symbol in ipairs(SYMBOLS) do
    if not raw and text:sub(index, index + #symbol - 1) == symbol then raw = symbol end
  end
  raw = raw or text:match(CHARACTER, index)
  return raw, TOKENS[raw]
end

function lexer.tokenize(text)
  local found, index = {}, 1
  while index <= #text do
    local raw, token = lexeme_at(text, index)
    index = index + #raw
    if token or raw:find("[^" .. JOINED_LETTERS .. "]") then
      found[#found + 1] = { token = token or WORD, raw = raw }
    else
      for letter in raw:gmatch(".") do found[#found + 1] = { token = TOKENS[letter], raw = letter } end
    end
  end
  return found
end

return lexer
