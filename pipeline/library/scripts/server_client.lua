-- Asks a census24 server, through LuaSocket, about a puzzle that the library's own solver could not decide.
-- This is a port of server_client.js. Any failure gives nil and a message. docs/server.md describes the routes.

local server_client = {}
do
  local DEFAULT_TIMEOUT_SECONDS = 5
  local MAX_REPLY_BYTES = 65536

  function server_client.check_options(options)
    local server, timeout = options.server, options.timeout
    if server ~= nil and not (type(server) == "string" and server:match("^https?://[^/]")) then
      error(tostring(server) .. " is not a server's address: give one such as \"http://localhost:8024\"", 0)
    end
    if timeout ~= nil and not (type(timeout) == "number" and timeout > 0 and timeout < math.huge) then
      error(tostring(timeout) .. " is not a timeout: give a number of seconds above 0", 0)
    end
  end

  -- Patterns are enough to parse the server's replies, because their strings never contain escapes.
  local function parse_json_scalar(raw)
    if raw == "true" or raw == "false" then return raw == "true" end
    return raw:match('^"(.*)"$') or tonumber(raw)
  end

  local function parse_json_fields(json)
    local fields = {}
    for name, raw in json:gmatch('"([%w_]+)"%s*:%s*([^%s,}][^,}]*)') do
      fields[name] = parse_json_scalar(raw:match("^(.-)%s*$"))
    end
    return fields
  end

  local function quote_json(text)
    return '"' .. text:gsub('[%c"\\]', function(byte)
      return byte:byte() < 128 and string.format("\\u%04x", byte:byte()) or byte
    end) .. '"'
  end

  -- A rule that is off may be false, null or left out.
  local function matches_library_rules(rules)
    for _, rule_set in ipairs({ rules, library.rules }) do
      for name in pairs(rule_set) do
        if (rules[name] or false) ~= (library.rules[name] or false) then return false end
      end
    end
    return true
  end

  -- Send a request and return the reply's body. LuaSocket's timeout is per read, so the sink enforces a deadline too.
  local function http_request(options, path, body)
    local has_http, http = pcall(require, "socket.http")
    if not has_http then return nil, "asking a server needs LuaSocket" end
    local now, seconds = require("socket").gettime, options.timeout or DEFAULT_TIMEOUT_SECONDS
    local deadline, text = now() + seconds, ""
    local request = { url = options.server:gsub("/+$", "") .. path, redirect = false }
    function request.sink(chunk)
      text = text .. (chunk or "")
      if now() > deadline then return nil, "timeout" end
      if #text > MAX_REPLY_BYTES then return nil, "the reply is too long" end
      return 1
    end
    if body then
      request.method, request.source = "POST", require("ltn12").source.string(body)
      request.headers = { ["content-type"] = "application/json", ["content-length"] = #body }
    end
    local saved_timeout = http.TIMEOUT
    http.TIMEOUT = seconds
    local ok, result, status = pcall(http.request, request)
    http.TIMEOUT = saved_timeout
    if not ok then return nil, "the request failed (" .. tostring(result) .. ")" end
    if not result then return nil, "the server did not answer (" .. tostring(status) .. ")" end
    if status ~= 200 then return nil, "the server refused, with the status " .. tostring(status) end
    return text
  end

  -- Send a request and return the parsed reply, or nil if it fails, times out or is for different rules.
  local function request_json(options, path, body)
    local text, err = http_request(options, path, body)
    if not text then return nil, err end
    if not matches_library_rules(parse_json_fields(text:match('"rules"%s*:%s*(%b{})') or "")) then
      return nil, "the server plays by other rules"
    end
    local reply, left = parse_json_fields(text), text:match('"left"%s*:%s*%[(.-)%]')
    reply.left = left and map_matches(left, "[^%s,]+", parse_json_scalar)
    return reply
  end

  local function join_integers(numbers, separator)
    local texts = {}
    for index, number in ipairs(numbers) do texts[index] = string.format("%d", number) end
    return table.concat(texts, separator)
  end

  -- These return only the search fields that their callers need. The local checker verifies a solution or a step.

  function server_client.solution(hand, goal, _, options)
    local path = "/api/solve?cards=" .. join_integers(hand, "%20") .. "&target=" .. join_integers({ goal })
    local reply, err = request_json(options, path)
    if not reply then return nil, err end
    if reply.solvable == false then return { possible = false } end
    if type(reply.solution) == "string" and check(reply.solution, hand, goal, library.rules).ok then
      return { possible = true, solution = reply.solution }
    end
    return nil, "the server's solution is not right"
  end

  function server_client.hint(hand, goal, steps, options)
    local text = type(steps) == "table" and table.concat(steps, "\n") or steps or ""
    local cards = join_integers(hand, ",")
    local body = string.format('{"cards": [%s], "target": %d, "steps": %s}', cards, goal, quote_json(text))
    local reply, err = request_json(options, "/api/hint", body)
    if not reply then return nil, err end
    local step = type(reply.step) == "string" and reply.step or nil
    local is_legal = step and replay_steps(text .. "\n" .. step, hand, library.rules).tables
    if not reply.left or not (is_legal or reply.possible == false) then return nil, "the server's hint is not right" end
    return { possible = reply.possible, step = step, left = reply.left }
  end
end
