-- From a reply to its sides in postfix order. This follows reading.py; ports.py supplies the constants.
local reading = {}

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

local function fault(finding, ...)
  return { finding = finding, ... }
end

local function clipped(piece)
  return #piece <= MAX_QUOTED and piece or piece:sub(1, MAX_QUOTED) .. "..."
end

local function is_number(token)
  return token:find("^[0-9]") ~= nil
end

local function longer_than(text, limit)
  return #text > limit and (#text > 4 * limit or select(2, text:gsub(CHARACTER, "")) > limit)
end

local function folded(character)
  if FOLDS[character] then return FOLDS[character] end
  for _, pattern in ipairs(WELL_FORMED) do
    if character:find(pattern) then return character end
  end
  return UNPRINTABLE
end

-- Where the last copy of a mark ends, or 0 if there is none.
local function last_end(text, mark)
  local found = 0
  while true do
    local _, last = text:find(mark, found + 1, true)
    if not last then return found end
    found = last
  end
end

local function after_label(reply)
  local last = 0
  for _, label in ipairs(LABELS) do last = math.max(last, last_end(reply, label)) end
  return reply:sub(last + 1)
end

local function last_box(reply)
  local rest = reply:sub(last_end(reply, BOX))
  return rest:match("^%b{}") or rest
end

local function shortest(number)
  local whole, decimals = number:match("^0*([0-9]*)%.?([0-9]-)0*$")
  return (whole == "" and "0" or whole) .. (decimals == "" and "" or "." .. decimals)
end

local function piece_at(answer, at)
  local piece = answer:match("^[0-9]*%.[0-9]+", at) or answer:match("^[0-9]+", at)
  if piece then return piece, shortest(piece) end
  piece = answer:match("^\\?[a-z]+", at)
  for _, symbol in ipairs(SYMBOLS) do
    if not piece and answer:sub(at, at + #symbol - 1) == symbol then piece = symbol end
  end
  piece = piece or answer:match(CHARACTER, at)
  return piece, TOKENS[piece]
end

-- Each token but the spaces, with its spelling.
local function pieces_of(answer)
  local pieces, at = {}, 1
  while at <= #answer do
    local piece, token = piece_at(answer, at)
    at = at + #piece
    if not token then
      if piece:find("[^" .. JOINED_LETTERS .. "]") then error(fault("unknown", clipped(piece))) end
      for letter in piece:gmatch(".") do pieces[#pieces + 1] = { token = TOKENS[letter], written = letter } end
    elseif token ~= "space" then
      pieces[#pieces + 1] = { token = token, written = piece }
    end
  end
  return pieces
end

local function tokens_of(answer, allowed)
  if longer_than(answer, MAX_ANSWER) then error(fault("too_long", MAX_ANSWER)) end
  local pieces, tokens, any_number = pieces_of(answer), {}, false
  while #pieces > 0 and (pieces[#pieces].token == "stop" or pieces[#pieces].token == "stars") do
    pieces[#pieces] = nil
  end
  for _, piece in ipairs(pieces) do any_number = any_number or is_number(piece.token) end
  if not any_number then error(fault("empty")) end
  for place, piece in ipairs(pieces) do
    local token = piece.token
    if token == "stop" then error(fault("unknown", piece.written)) end
    local bold = token == "stars" and (#tokens == 0 or tokens[#tokens] == "=" or pieces[place + 1].token == "=")
    if not bold then
      if token == "stars" or token == "forbidden" then error(fault("operator", piece.written, allowed)) end
      tokens[#tokens + 1] = token
    end
  end
  return tokens
end

-- The shunting-yard algorithm. `waiting` holds operators and open brackets.
local function postfix(tokens)
  local side, waiting, expected = {}, {}, "operand"

  local function settle(binding)
    while #waiting > 0 and (BINDING[waiting[#waiting]] or 0) >= binding do
      table.insert(side, table.remove(waiting))
    end
  end

  local function wait(symbol)
    waiting[#waiting + 1] = symbol
    expected = "operand"
  end

  local function close(bracket)
    settle(1)
    local opener = table.remove(waiting) or ""
    if CLOSERS[opener] ~= bracket then error(fault("brackets")) end
    if opener == "denominator" then side[#side + 1] = "/" end
    expected = opener == "numerator" and "denominator" or "operator"
  end

  for place, token in ipairs(tokens) do
    if expected == "operator" and not BINDING[token] and not token:find("[%)%]}]") then
      if is_number(token) and is_number(tokens[place - 1]) then error(fault("no_operator", clipped(token))) end
      settle(BINDING["*"]) -- implicit multiplication
      wait("*")
    end

    if expected == "numerator" or expected == "denominator" then
      if token ~= "{" then error(fault("bad_fraction")) end
      wait(expected)
    elseif expected == "operator" and BINDING[token] then
      settle(BINDING[token])
      wait(token)
    elseif expected == "operator" then
      close(token)
    elseif is_number(token) then
      side[#side + 1] = token
      expected = "operator"
    elseif token == "fraction" then
      expected = "numerator"
    elseif SIGNS[token] or CLOSERS[token] then
      wait(SIGNS[token] or token)
    else
      error(fault("no_number", token))
    end
  end

  if expected ~= "operator" then error(fault(expected == "operand" and "unfinished" or "bad_fraction")) end
  settle(1)
  if #waiting > 0 then error(fault("brackets")) end
  return side
end

function reading.read(text, allowed)
  if longer_than(text, MAX_TEXT) then error(fault("too_long", MAX_TEXT)) end
  local reply = text:gsub(CHARACTER, folded)
  if reply:find(OPEN_TAG, 1, true) then
    reply = reply:sub(last_end(reply, OPEN_TAG) + 1)
    reply = reply:sub(1, (reply:find(CLOSE_TAG, 1, true) or 0) - 1)
  end
  local readable, tokens = pcall(tokens_of, after_label(reply), allowed)
  if not readable then
    local prose = tokens.finding == "unknown" or tokens.finding == "too_long"
    if not (prose and reply:find(BOX, 1, true)) then error(tokens, 0) end
    tokens = tokens_of(last_box(reply), allowed)
  end
  if tokens[1] == "=" then table.remove(tokens, 1) end
  local sides = { {} }
  for _, token in ipairs(tokens) do
    if token == "=" then sides[#sides + 1] = {} else table.insert(sides[#sides], token) end
  end
  for place, side in ipairs(sides) do sides[place] = postfix(side) end
  return sides
end

reading.fault, reading.clipped, reading.is_number = fault, clipped, is_number
return reading
