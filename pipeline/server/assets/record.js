// The host's table of the last finished game. It starts collapsed, as a class may be watching the screen.

const OUTCOME_SIGNS = { solved: "✓", wrong: "✗", passed: "–", silent: "·" };

function requestRecordIfHost({ host, games_finished: finished }) {
  const isAvailable = host === room.myId && finished > 0;
  byId("record").hidden = !isAvailable || room.recordShown !== finished;
  if (!isAvailable || [room.recordShown, room.recordRequested].includes(finished)) return;
  room.recordRequested = finished;
  room.connection.send({ type: "record" }, REPLY_TIMEOUT_SECONDS.normal);
}

function showRecord({ game, players, rounds, xlsx }) {
  const headings = rounds.map(({ cards, target }) => element("th", `${cards.join(" ")} → ${target}`));
  const rows = players.map(({ id, name, score }) => {
    const cells = rounds.map(({ efforts }) => effortView(efforts.find((effort) => effort.id === id)));
    return element("tr", element("th", element("bdi", name)), element("td", element("b", score)), ...cells);
  });
  const head = element("tr", element("th", say("name")), element("th", say("points")), ...headings);
  byId("record-table").replaceChildren(element("thead", head), element("tbody", ...rows));

  const bytes = Uint8Array.from(atob(xlsx), (character) => character.charCodeAt(0));
  URL.revokeObjectURL(byId("save").href);
  byId("save").href = URL.createObjectURL(new Blob([bytes], { type: byId("save").type }));
  byId("save").download = `${room.seat.code}-${game}.xlsx`;
  room.recordShown = game;
  byId("record").hidden = false;
}

function effortView(effort) {
  if (!effort) return element("td");
  const { outcome, seconds, answer } = effort;
  const label = outcome === "solved" ? say("seconds", { count: seconds }) : say(outcome);
  return element(`td.${outcome}`, `${OUTCOME_SIGNS[outcome]} ${label}`, element("small", answer ?? ""));
}
