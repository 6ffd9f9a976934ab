// Plays a game of Arnak at random: LUDOLOG_TOKEN=... node dist/play.js ADDRESS

import { start } from "./client.js";

const address = process.argv[2] ?? "http://127.0.0.1:8000";
const seats = await start(address, process.env.LUDOLOG_TOKEN ?? "", ["Ann", "Bo"]);

let status = await seats[0]!.status();
while (!status.is_over) {
  const number = Number(status.to_act[0]);
  const seat = seats[number]!;
  const { view, moves, players, revision } = await seat.status();
  const { move, label } = moves[Math.floor(Math.random() * moves.length)]!;
  console.log(`Round ${view.round}, ${players[number]}: ${label}`);
  status = await seat.play(move, revision);
}
console.log(`${status.game} ended ${status.scores.join(" to ")}`);
