// Renaming a game or its players, and deleting a game.

import { gamePath } from "../net/api.js";
import { openForm } from "../ui/dialogs.js";
import { html } from "../ui/dom.js";
import { field, paragraph } from "../ui/widgets.js";

/** `done` is given the game's name afterwards. */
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
    const renamed = await api.send("PATCH", gamePath(table.name), { body });
    done(renamed.name);
  }
  openForm(
    `Rename ${table.name}`,
    "Save",
    submit,
    field("Game's name", name, "The links that were copied from this page go on working."),
    field("Title", title, "Shown above the table, such as “League final”."),
    html(
      "div",
      { class: "pair" },
      players.map((input, seat) => field(`Player in seat ${seat}`, input)),
    ),
  );
}

export function askToDeleteGame(api, game, done) {
  async function submit() {
    await api.send("DELETE", gamePath(game));
    done();
  }
  const effect =
    "Its moves, branches, notes and results are erased, and its links stop working. This cannot be undone.";
  openForm(`Delete ${game}?`, "Delete for good", submit, paragraph(effect));
}
