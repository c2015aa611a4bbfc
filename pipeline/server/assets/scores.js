// The list of players and their scores. A name is only ever put into the page as text.

const HUES_APART = 137.5; // degrees; this angle keeps the colours of any number of players far from one another
const MOST_IN_ONE_COLUMN = 10;
const MOST_NAMED = 3; // of those who tie

function showScores(state, myId) {
  const ranked = state.players.filter(({ watching }) => !watching).sort((a, b) => b.score - a.score || a.id - b.id);
  byId("scores").replaceChildren(...ranked.map((player) => playerView(player, state, myId)));
  byId("head-count").textContent = ranked.length;
  byId("room").classList.toggle("crowded", ranked.length > MOST_IN_ONE_COLUMN);
}

function playerView(player, state, myId) {
  const isMe = player.id === myId;
  const marks = { you: isMe, host: player.id === state.host, away: !player.connected, passed: player.passed && state.phase === "round" };
  const notes = Object.keys(marks).filter((key) => marks[key]).map((key) => say(key));

  const avatar = element("span.avatar", [...player.name][0].toUpperCase());
  avatar.style.setProperty("--hue", (20 + player.id * HUES_APART) % 360);
  avatar.setAttribute("aria-hidden", "true");
  const view = element("li", avatar, element("span.player", element("bdi.name", player.name), element("small", notes.join(" · "))));
  if (player.solved) view.append(element("span.badge", "+1"));
  if (state.phase !== "lobby") view.append(element("b.score", player.score));
  if (state.host === myId && player.id > myId) view.append(removalButton(player));
  view.classList.toggle("solved", player.solved);
  view.classList.toggle("me", isMe);
  view.classList.toggle("away", !player.connected);
  return view;
}

// The list moves as the scores change, so the question names the player.
function removalButton({ id, name }) {
  const button = element("button.quiet.remove.weighty", "×");
  button.title = say("remove", { name });
  button.setAttribute("aria-label", button.title);
  button.addEventListener("click", () => {
    if (confirm(say("sure_to_remove", { name }))) room.connection.send({ type: "remove", id });
  });
  return button;
}

// Who has won a game that is over.
function championText({ players }, myId) {
  const best = Math.max(...players.map(({ score }) => score));
  const leaders = players.filter(({ score }) => score === best);
  if (best === 0) return say("nobody_wins");
  if (leaders.length > MOST_NAMED) return say("many_tie", { count: leaders.length });
  if (leaders.length > 1) return say("tie", { names: leaders.map(({ name }) => name).join(say("comma")) });
  return leaders[0].id === myId ? say("you_win") : say("wins", { name: leaders[0].name });
}
