// Draws each screen that the worker sends, and turns clicks into requests.

const [YOU, BOT] = [0, 1];
const PHONE = matchMedia("(max-width: 600px)");
const $ = (id) => document.getElementById(id);
const worker = new Worker("worker.js", { type: "module" });
let screen = {};
let asked; // the latest request
let picked = null; // the spot of the turned card, or else null

function ask(request) {
  $("table").disabled = true;
  const { game = null, branch, revision: expect } = screen;
  asked = { game, branch, expect, ...request };
  worker.postMessage(asked);
}

worker.onerror = () => ($("alert").textContent = "Pyodide did not load. Serve dist/, not page/.");
worker.onmessage = ({ data }) => {
  $("alert").textContent = data.failure ?? data.refusal;
  if (data.failure) return;
  [screen, picked] = [data, null];
  history.replaceState(null, "", `#${screen.game}:${screen.branch}`);
  $("table").disabled = $("table").hidden = false;
  drawBoard();
  drawControls();
  const hasBotFailed = asked.do === "bot" && data.refusal;
  if (screen.to_act.includes(BOT) && !hasBotFailed) ask({ do: "bot" });
};

/** A lay's spots are its card, that card turned, and a cell. Other moves have one spot. */
const movesAt = (spot) =>
  screen.moves.filter(({ spots }) => spots.at(-1) === spot && (spots[1] ?? null) === picked);
const isTurnedCard = (spot) => screen.moves.some(({ spots }) => spots[1] === spot);

/** A drawing holds a second layout, which leaves the hand for the page to place. */
function layOutForPhone(board) {
  for (const node of board.querySelectorAll("*")) {
    for (const { name, value } of [...node.attributes]) {
      const [, plain] = name.split("data-narrow-");
      // HTML has folded the names to lower case, but SVG needs this one's capital.
      if (plain) node.setAttribute(plain.replace("viewbox", "viewBox"), value);
    }
  }
  const hand = board.appendChild(element("div", { className: "hand" }));
  for (const piece of board.querySelectorAll("[data-hand]")) {
    const { x, y, width, height } = piece.getBBox();
    const frame = hand.appendChild(document.createElementNS(piece.namespaceURI, "svg"));
    frame.setAttribute("viewBox", `${x + width / 2 - 36} ${y + height / 2 - 36} 72 72`);
    piece.removeAttribute("transform");
    frame.append(piece);
  }
}

function drawBoard() {
  $("board").innerHTML = screen.svg; // ludolog escapes every text in a drawing
  if (PHONE.matches) layOutForPhone($("board"));
  for (const node of $("board").querySelectorAll("[data-spot]")) {
    const spot = node.dataset.spot;
    const [move] = movesAt(spot);
    node.classList.toggle("offered", Boolean(move));
    node.classList.toggle("picked", spot === picked);
    if (!move && !isTurnedCard(spot)) continue;
    node.style.cursor = "pointer";
    node.onclick = () => {
      if ($("table").disabled) return;
      if (move) return ask({ do: "play", move: move.text });
      picked = spot;
      drawBoard();
    };
  }
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const button = (label, request) => element("button", { onclick: () => ask(request) }, label);

function drawControls() {
  const { players, scores, winners, played, moves } = screen;
  const result = winners.length === 1 ? `${players[winners[0]]} wins.` : "It is a draw.";
  const turn = moves.length ? "It is your turn." : "The bot is thinking.";
  $("status").textContent = `${screen.is_over ? result : turn} The score is ${scores.join(" to ")}.`;

  const options = (names, now) => names.map((name) => new Option(name, name, false, name === now));
  $("game").replaceChildren(...options(screen.games, screen.game));
  $("branch").replaceChildren(...options(screen.branches, screen.branch));

  const yourLast = played.findLast(({ seat }) => seat === YOU);
  $("undo").disabled = !yourLast;
  $("undo").onclick = () => ask({ do: "undo", to: yourLast.ply - 1 });

  $("moves").replaceChildren(...moves.map((m) => button(m.label, { do: "play", move: m.text })));
  const lines = played.map(({ ply, seat, label }) => {
    const line = element("li", {}, `${players[seat]}: ${label}`);
    if (seat === YOU) line.append(button("Try another", { do: "branch", at: ply - 1 }));
    return line;
  });
  $("played").replaceChildren(...lines.reverse());
}

function openFromAddress() {
  const [game, branch = "main"] = location.hash.slice(1).split(":");
  ask({ game, branch });
}

$("new").onclick = () => ask({ do: "new" });
$("game").onchange = ({ target }) => ask({ game: target.value, branch: "main" });
$("branch").onchange = ({ target }) => ask({ branch: target.value });
PHONE.onchange = () => screen.svg && drawBoard();
onhashchange = openFromAddress;
if (isSecureContext) openFromAddress();
else $("alert").textContent = "Open this page over HTTPS, or from localhost.";
