// Renaming a game or its players, and deleting a game.

import { byId, gamePath } from "../net/api.js";
import { openForm } from "../ui/dialogs.js";
import { fill, html } from "../ui/dom.js";
import { field, hintText, paragraph } from "../ui/widgets.js";
import { isolated } from "../ui/words.js";

/** A line that warns while two of the boxes that `inputs()` gives hold one name. */
export function namesakeWarning(inputs) {
  const node = html("p", { class: "caution", role: "status", hidden: true });
  function check() {
    const names = inputs().map((input) => input.value.trim());
    const isSame = (one, other) => one.localeCompare(other, "en", { sensitivity: "accent" }) === 0;
    const twice = names.find(
      (name, at) => name && names.slice(0, at).some((one) => isSame(one, name)),
    );
    node.hidden = !twice;
    fill(
      node,
      twice && `Two players are called ${isolated(twice)}, and will be hard to tell apart.`,
    );
  }
  return { node, check };
}

export function askToRenameGame(api, table, done) {
  const name = html("input", { required: true, autofocus: true, value: table.name });
  const title = html("input", { value: table.tags.title });
  const players = table.players.map((value) => html("input", { required: true, value }));

  async function submit() {
    const typed = (input) => input.value.trim();
    const isChanged = (input) => typed(input) !== input.defaultValue;
    const replaced = [...players.entries()].filter(([, input]) => isChanged(input));
    const body = {
      name: isChanged(name) ? typed(name) : undefined,
      tags: isChanged(title) ? { title: typed(title) || null } : undefined,
      players: replaced.length
        ? Object.fromEntries(replaced.map(([seat, input]) => [seat, typed(input)]))
        : undefined,
    };
    if (!Object.values(body).some(Boolean)) return;
    await api.send("PATCH", gamePath(byId(table)), { body });
    done();
  }
  const namesakes = namesakeWarning(() => players);
  openForm(
    `Rename ${table.name}`,
    "Save",
    submit,
    field("Game's name", name, "The links that were copied from this page go on working."),
    field("Title", title, "Shown above the table, such as “League final”."),
    html(
      "div",
      { class: "pair", input: namesakes.check },
      players.map((input) => field(`Name for ${input.value}`, input)),
    ),
    namesakes.node,
    hintText("A player keeps their link. To give a seat to someone else, use Seats."),
  );
}

/** A damaged game's id may be unknown. */
export function askToDeleteGame(api, game, done) {
  async function submit() {
    await api.send("DELETE", gamePath(game.id ? byId(game) : game.name));
    done();
  }
  const effect =
    "Its moves, branches, notes and results are erased, and its links stop working. This cannot be undone.";
  openForm(`Delete ${game.name}?`, "Delete for good", submit, paragraph(effect));
}
