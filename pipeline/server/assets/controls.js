// The buttons that change the course of a game: the host's, and Leave.

const COMMAND_FOR_PHASE = { lobby: "start", result: "next", over: "rematch" };

const isLive = ({ phase }) => phase === "round" || phase === "result";

// Show the host the buttons for this phase. Tell the other players whom they are waiting for.
function showHostControls(state) {
  const { phase, host, players } = state;
  const [command, isHost] = [COMMAND_FOR_PHASE[phase], host === room.myId];
  const lacksPlayers = !isLive(state) && players.filter(({ connected }) => connected).length < 2;
  byId("advance").hidden = !command || !isHost;
  byId("advance").disabled = lacksPlayers;
  byId("advance").textContent = command ? say(command) : "";
  byId("ending").hidden = !isLive(state) || !isHost;
  byId("skip").hidden = phase !== "round";
  const wait = lacksPlayers ? "wait_for_players" : !isHost && `wait_for_${command}`;
  byId("waiting").textContent = wait in DATA.words ? say(wait, { name: playerById(host).name }) : "";
}

// Return a sentence for each consequence of leaving that the player should confirm.
function leavingWarnings(state) {
  const { watching } = playerById(room.myId);
  const isHost = state.host === room.myId;
  const nextHost = state.players.find(({ id, connected }) => connected && id !== room.myId);
  const handsOverRecord = isHost && nextHost && (watching || isLive(state) || state.games_finished > 0);
  return [
    isLive(state) && say(watching ? "leaving_live_game" : "leaving_unranked"),
    !byId("record").hidden && say("leaving_loses_record"),
    handsOverRecord && say("leaving_hands_over", nextHost),
  ].filter(Boolean);
}

function leaveRoom() {
  const warnings = leavingWarnings(room.state);
  if (warnings.length && !confirm([...warnings, say("sure_to_leave")].join(say("space")))) return;
  discardRecord();
  room.connection.send({ type: "leave" });
  room.connection.end();
}

byId("advance").addEventListener("click", () => room.connection.send({ type: COMMAND_FOR_PHASE[room.state.phase] }));
byId("skip").addEventListener("click", () => room.connection.send({ type: "skip", round: room.state.round }));
byId("finish").addEventListener("click", () => {
  if (confirm(say("sure_to_finish"))) room.connection.send({ type: "finish" });
});
byId("leave").addEventListener("click", leaveRoom);
