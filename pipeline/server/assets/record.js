// The host's table of the last finished game. It starts collapsed, as a class may be watching the screen.

const OUTCOME_SIGNS = { solved: "✓", wrong: "✗", passed: "–", silent: "·" };

// The room's `code` and the number of the `game` that the table shows, or null. The table outlives its room,
// so that it can still be saved after the server has stopped.
let shownRecord = null;

function requestRecordIfHost({ host, games_finished: finished }) {
  const isHost = host === room.myId;
  const isOfThisRoom = shownRecord?.code === room.seat.code;
  const isCurrent = isOfThisRoom && shownRecord.game === finished;
  if (isOfThisRoom) byId("record").hidden = !isHost || !isCurrent;
  if (!isHost || !finished || isCurrent || room.recordRequested === finished) return;
  room.recordRequested = finished;
  room.connection.send({ type: "record" }, REPLY_TIMEOUT_SECONDS.normal);
}

function discardRecord() {
  shownRecord = null;
  byId("record").hidden = true;
}

function showRecord({ game, players, rounds, xlsx }) {
  const headings = ["name", "points", "rank"].map((key) => element("th", say(key)));
  rounds.forEach(({ cards, target }, index) => {
    headings.push(element("th", say("nth_round", { round: index + 1 }), element("small", `${cards.join(say("card_separator"))} → ${target}`)));
  });
  const rows = players.map(({ id, name, score, status, rank }) => {
    const cells = rounds.map(({ efforts }) => effortView(efforts.find((effort) => effort.id === id)));
    const row = element(`tr.${status}`, element("th", element("bdi", name)), element("td", element("b", score)));
    row.append(element("td", rank ?? say(status)), ...cells);
    row.classList.toggle("winner", isWinner({ rank, score }));
    return row;
  });
  byId("record-table").replaceChildren(element("thead", element("tr", ...headings)), element("tbody", ...rows));

  const bytes = Uint8Array.from(atob(xlsx), (character) => character.charCodeAt(0));
  URL.revokeObjectURL(byId("save").href);
  byId("save").href = URL.createObjectURL(new Blob([bytes], { type: byId("save").type }));
  byId("save").download = `${room.seat.code}-${game}.xlsx`;
  shownRecord = { code: room.seat.code, game };
  byId("record").hidden = false;
}

function effortView(effort) {
  if (!effort) return element("td");
  const { outcome, seconds, answer } = effort;
  const label = outcome === "solved" ? say("seconds", { count: seconds }) : say(outcome);
  return element(`td.${outcome}`, `${OUTCOME_SIGNS[outcome]} ${label}`, element("small", answer ?? ""));
}
