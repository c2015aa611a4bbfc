-- Extracts the answer from a reply. A port of extraction.py, which explains each stage.
local extraction = {}
local answer_error, slice = util.answer_error, util.slice
local find_token, has_number = lexer.find_token, lexer.has_number

-- Lengths count characters, and a character may take up to four bytes.
local function is_longer_than(text, limit)
  return #text > limit and (#text > 4 * limit or select(2, text:gsub(lexer.CHARACTER, "")) > limit)
end

local function characters(text)
  local list = {}
  for character in text:gmatch(lexer.CHARACTER) do list[#list + 1] = character end
  return list
end

local function head(text)
  local list = characters(text:sub(1, 4 * MAX_ANSWER))
  return table.concat(list, "", 1, math.min(#list, MAX_ANSWER))
end

local function tail(text)
  local list = characters(text:sub(-4 * MAX_ANSWER))
  return table.concat(list, "", math.max(#list - MAX_ANSWER + 1, 1))
end

local function trim(text)
  return text:match("[^ \n].*[^ \n]") or text:match("[^ \n]") or ""
end

local function as_tables(value)
  if type(value) ~= "table" then return {} end
  return #value == 0 and { value } or util.filter(value, function(item) return type(item) == "table" end)
end

function extraction.reply_text(reply)
  if type(reply) == "string" then return reply end
  local content, texts = nil, {}
  for _, message in ipairs(as_tables(reply)) do
    if (message.role or "assistant") == "assistant" then content = message.content end
  end
  if type(content) == "string" then return content end
  for _, part in ipairs(as_tables(content)) do
    if type(part.text) == "string" then texts[#texts + 1] = part.text end
  end
  return table.concat(texts, "\n")
end

local function after_last(text, markers)
  local flat, last = text:gsub("\n", " "), 0
  for _, marker in ipairs(markers) do
    local first = flat:find(marker, 1, true)
    while first do
      last = math.max(last, first + #marker - 1)
      first = flat:find(marker, first + 1, true)
    end
  end
  return text:sub(last + 1)
end

local function final_part(reply)
  local text = trim(after_last(reply, TURN_STARTS))
  if text == "" then text = reply end
  if text:find(OPEN_TAG, 1, true) then
    local rest = after_last(text, { OPEN_TAG })
    local before = text:sub(1, #text - #rest - #OPEN_TAG)
    if not rest:find(CLOSE_TAG, 1, true) and before:find(OPEN_TAG, 1, true) and not rest:find("[0-9]") then
      rest = after_last(before, { OPEN_TAG })
    end
    local content = rest:sub(1, (rest:find(CLOSE_TAG, 1, true) or 0) - 1)
    local in_reasoning, final = rest:find(THINK_CLOSE_TAG, #content + 1, true), after_last(rest, { THINK_CLOSE_TAG })
    local use_final = in_reasoning and (final:find(BOX, 1, true) or not has_number(lexer.tokenize(head(content))))
    text = use_final and final or content
  end
  text = text:gsub("<|[^<>|]*|>", "\n")
  for _, marker in ipairs(END_MARKERS) do text = text:gsub(marker:gsub("%p", "%%%0"), "\n") end
  return text
end

local function is_arithmetic(list)
  local stop = find_token(list, { STOP })
  return not find_token(list, { WORD }) and not (stop and has_number(slice(list, stop)))
end

local function has_boxed_answer(text)
  local after = after_last(text, { BOX })
  if #after == #text then return false end
  return not (trim(text:sub(1, #text - #after - #BOX)):sub(-1) == "=" and after:find("^[0-9]+}"))
end

local function last_box(text)
  local rest = "{" .. head(after_last(text, { BOX }))
  rest = rest:match("^%b{}") or rest
  if is_longer_than(rest, MAX_ANSWER) then error(answer_error("too_long", MAX_ANSWER)) end
  return lexer.tokenize(rest)
end

-- Returns the largest count of numbers on any one side of "=".
local function max_numbers(list)
  local largest, count = 0, 0
  for _, lexeme in ipairs(list) do
    count = lexeme.token == "=" and 0 or count + (lexer.is_number(lexeme.token) and 1 or 0)
    largest = math.max(largest, count)
  end
  return largest
end

local function is_calculation(list)
  return max_numbers(list) > 1 and find_token(list, CALCULATION_TOKENS) ~= nil
end

local function has_any(text, markers)
  return util.filter(markers, function(marker) return text:find(marker, 1, true) end)[1] ~= nil
end

local function claims_no_solution(line)
  local raw, words, says_no = {}, {}, false
  for index, lexeme in ipairs(line) do
    raw[index] = lexeme.raw
    if lexeme.raw == "\n" or not util.index_of(DECORATION_TOKENS, lexeme.token) then words[#words + 1] = lexeme.raw end
  end
  for each in table.concat(words):gmatch("[^\n]+") do says_no = says_no or util.index_of(NO_WORDS, each) end
  local text = table.concat(raw)
  return (says_no or has_any(text, NO_SOLUTION)) and not has_any(text, HEDGES) and not is_calculation(line)
end

local function is_operator(lexeme)
  return (util.index_of(CALCULATION_TOKENS, lexeme.token) and lexeme.raw ~= ":") or util.index_of(OPERATOR_WORDS, lexeme.raw)
end

local function is_remark(inside, before)
  if not find_token(inside, { WORD }) then return false end
  if is_calculation(before) and find_token(before, { "=" }) then return true end
  return not (util.filter(inside, is_operator)[1] and has_number(inside)) and not claims_no_solution(inside)
end

local function strip_remarks(line)
  local kept, opening = {}, nil
  for index, lexeme in ipairs(line) do
    kept[#kept + 1] = lexeme
    if lexeme.token == "(" or lexeme.token == "[" then
      opening = #kept
    elseif opening and (lexeme.token == ")" or lexeme.token == "]") then
      local before, inside = slice(kept, 1, opening - 1), slice(kept, opening + 1, #kept - 1)
      if is_remark(inside, before) and not (has_number(before) and has_number(slice(line, index))) then kept = before end
      opening = nil
    end
  end
  return kept
end

local function continues(last, first)
  return (find_token({ last }, TRAILING_CONTINUATIONS) and last.raw ~= ":") or find_token({ first }, LEADING_CONTINUATIONS)
end

local function can_precede_calculation(prose, spaced)
  if util.index_of(OPERATOR_WORDS, prose) then return false end
  local chinese = prose == "。" or prose:find("^\228[\184-\191]") or prose:find("^[\229-\233]")
  return chinese or prose:find("^[:,.;]") or (spaced and prose:find("^[a-z]"))
end

local function numeric_lines(text)
  local lines, previous = {}, nil
  for raw in text:gmatch("[^\n]+") do
    local line = strip_remarks(lexer.tokenize(raw))
    local nonblank = lexer.strip_spaces(line)
    if previous and nonblank[1] and continues(previous, nonblank[1]) then
      table.insert(lines[#lines], { token = SPACE, raw = " " })
      for _, lexeme in ipairs(line) do table.insert(lines[#lines], lexeme) end
      previous = nonblank[#nonblank]
    elseif has_number(line, "raw") or (is_arithmetic(line) and max_numbers(line) > 1) then
      lines[#lines + 1], previous = line, nonblank[#nonblank]
    elseif nonblank[1] then
      previous = nil
    end
  end
  return #lines > 0 and lines or { {} }
end

local function find_calculation(line)
  if is_arithmetic(line) then return line end
  local found, start = {}, 1
  for stop = 1, #line + 1 do
    if stop > #line or find_token({ line[stop] }, { WORD, STOP }) or line[stop].raw == ":" then
      local span = slice(line, start, stop - 1)
      if is_calculation(span) then
        found[#found + 1] = { span = span, before = line[start - 1], after = slice(line, stop) }
      end
      start = stop + 1
    end
  end
  if #found ~= 1 then return {} end
  local span, before = found[1].span, found[1].before
  local introduced = not before or can_precede_calculation(before.raw, span[1].token == SPACE)
  local more = util.filter(found[1].after, function(lexeme) return not find_token({ lexeme }, { STOP, SPACE, STARS }) end)
  return introduced and (#more == 0 or found[1].after[1].raw == "," or find_token(span, { "=" })) and span or {}
end

local function choose_line(part)
  local text = after_last(part, LABELS)
  if not text:find("[0-9]") then text = after_last(part, STRONG_LABELS) end
  local cut = is_longer_than(text, MAX_ANSWER) and UNPRINTABLE or ""
  local last = find_calculation(table.remove(numeric_lines(cut .. tail(text))))
  if #text == #part then return last end
  local first = find_calculation(numeric_lines(head(text) .. cut)[1])
  if max_numbers(first) == max_numbers(last) then return text:find("^[^\n0-9]*[0-9]") and first or last end
  return max_numbers(first) > max_numbers(last) and first or last
end

local function unwrap_object(text)
  local before, members, after = json_replies.split_at_last_object(text)
  if not before then return text end
  for _, value in ipairs(json_replies.answer_fields(members)) do
    local start = lexer.tokenize(head(value))
    if not members:find(",") or is_calculation(start) or claims_no_solution(start) then
      return before .. " answer: " .. value .. "\n" .. after
    end
  end
  return before .. " " .. members .. " " .. after
end

function extraction.extract_answer(reply)
  if is_longer_than(reply, MAX_TEXT) then error(answer_error("too_long", MAX_TEXT)) end
  local part = unwrap_object(final_part(lexer.normalize(reply)))
  local labelled = trim(after_last(part, LABELS))
  local whole = not is_longer_than(labelled, MAX_ANSWER) and lexer.tokenize(labelled) or nil
  if whole and is_arithmetic(whole) then
    local line = labelled:find("\n") and choose_line(part) or {}
    return { candidates = { whole, line[1] and line }, step_lexemes = whole }
  end
  if has_boxed_answer(part) then
    local box = strip_remarks(last_box(part))
    local inside = box[#box].token == "}" and slice(box, 2, #box - 1) or box
    return { candidates = { box }, step_lexemes = inside, claims_no_solution = claims_no_solution(box) }
  end
  local final_line = lexer.tokenize(("\n" .. tail(labelled)):match("^.*\n(.*)"))
  local first_line = lexer.tokenize(head(labelled):match("^[^\n]*"))
  local has_label = has_any(part, STRONG_LABELS)
  local ends_with_claim = claims_no_solution(final_line) and not (has_label and is_calculation(first_line))
  if not whole and not is_arithmetic(final_line) then whole = {} end
  if ends_with_claim or claims_no_solution(whole or {}) then
    return { candidates = { whole }, claims_no_solution = true }
  end
  local line = choose_line(part)
  return { candidates = { line[1] and line or whole }, step_lexemes = whole and strip_remarks(whole) }
end

extraction.is_calculation = is_calculation
extraction.find_calculation = find_calculation
extraction.is_longer_than = is_longer_than
return extraction
