-- The 24 game for LÖVE 11. It needs an answer library beside it:
--   census24 run configs/n4.yaml
--   census24 export data/n4 --to examples/love/answers.lua
--   love examples/love
-- A number after the folder's name is a seed, which fixes the order of the hands.
local game = require "game"
local view = require "view"

function love.load(arguments)
  game.start(tonumber(arguments[1]))
end

love.update = game.think
love.draw = view.draw

function love.mousepressed(x, y)
  local button = view.button_at(x, y)
  if button then button.action(button.subject) end
end
