// Making, renaming, promoting and deleting branches, and handing their seats to bots.

import { firstDifference } from "../game/steps.js";
import { botMenu, seatBot } from "../host/seats.js";
import { byId } from "../net/api.js";
import { goTo, redirectTo } from "../ui/address.js";
import { openForm } from "../ui/dialogs.js";
import { fill, html } from "../ui/dom.js";
import { notify, report } from "../ui/notices.js";
import { field, hintText, paragraph } from "../ui/widgets.js";
import { lostMoves } from "./undo.js";

const NAME_RULE = "Letters, digits, - and _.";

export function freeBranchName({ tree }, wanted) {
  const taken = new Set(tree.map((line) => line.branch));
  let name = wanted;
  for (let copy = 2; taken.has(name); copy++) name = `${wanted}-${copy}`;
  return name;
}

export async function askForBots(playback) {
  const { api, table, branch } = playback.source;
  const bots = await api.read("bots");
  const menus = table.players.map((name, seat) => botMenu(bots, table.bots[seat], name));
  async function submit() {
    for (const [seat, { value }] of menus.entries()) {
      if (value !== (table.bots[seat] ?? "")) await seatBot(api, byId(table), seat, value, branch);
    }
    await playback.refresh();
  }
  openForm(
    `Who plays on ${branch}`,
    "Save",
    submit,
    menus.map((menu, seat) => field(table.players[seat], menu)),
    hintText("This holds for this branch only."),
  );
}

export function branchActions({ playback, commands, remote, address }) {
  const { api, path, me } = remote;
  const branchRoute = () => `branches/${encodeURIComponent(remote.branch)}`;
  const addressOf = (branch) => ({ ...address, branch, event: null, undone: null, at: null });
  const isOffered = () => remote.isInCharge && Boolean(address.branch) && !address.event;

  function create() {
    const { ply, event } = playback.step;
    const value = freeBranchName(playback, `from-${ply}`);
    const name = html("input", { required: true, autofocus: true, value });
    const reshuffle = html("input", { type: "checkbox" });
    async function submit() {
      const body = { name: name.value.trim(), event, reshuffle: reshuffle.checked };
      const query = { branch: remote.branch };
      goTo(addressOf((await api.send("POST", `${path}/branches`, { query, body })).branch));
    }
    openForm(
      `Branch from move ${ply}`,
      "Create branch",
      submit,
      field("Name", name, NAME_RULE),
      field("Reshuffle", reshuffle, "Otherwise the piles yield the same pieces as on this line."),
    );
    name.select();
  }

  function rename() {
    const name = html("input", { required: true, autofocus: true, value: remote.branch });
    async function submit() {
      await api.send("PATCH", `${path}/${branchRoute()}`, { body: { name: name.value.trim() } });
      await playback.refresh();
    }
    openForm("Rename this branch", "Rename", submit, field("Name", name, NAME_RULE));
    name.select();
  }

  /** The players may go on while the host reads, so `main` is read again before it is replaced. */
  async function promote() {
    const readMain = () => remote.get("timeline", { branch: null });
    const write = commands.dialogWriter();
    const effects = html("div", { class: "stack" });
    let main = await readMain();
    const show = () =>
      fill(
        effects,
        promotionEffects(playback.timeline, main).map((one) => paragraph(one)),
      );
    async function submit() {
      const seen = main.revision;
      main = await readMain();
      show();
      if (main.revision !== seen)
        throw new Error("The main line has changed. Read this again first.");
      await write(`${branchRoute()}/promote`, {}).finally(show);
      goTo(addressOf(null));
    }
    show();
    openForm(`Make ${remote.branch} the main line?`, "Make it main", submit, effects);
  }

  function remove() {
    const leave = () => redirectTo({ ...addressOf(null), as: remote.isHost ? address.as : null });
    const submit = () =>
      (remote.deletion = api.send("DELETE", `${path}/${branchRoute()}`).then(leave));
    const effect = "Its name goes. Its moves stay in the tree, as an abandoned line.";
    openForm(`Delete the branch ${remote.branch}?`, "Delete", submit, paragraph(effect));
  }

  async function showLines() {
    remote.lookInto();
    await playback.refresh();
    if (playback.tree.length < 2) notify("No move of this game was undone.");
    else document.querySelector(".tree").scrollIntoView({ block: "nearest" });
  }

  const hidesLines = () => remote.table.open && !remote.showsLines;
  const mayBranch = () => remote.table.open && me.role !== "spectator";
  return [
    { icon: "list", label: "Show undone lines", isOffered: hidesLines, run: showLines },
    { icon: "branch", label: "Branch from here", isOffered: mayBranch, run: create },
    { icon: "seats", label: "Bots on this branch", isOffered, run: () => askForBots(playback) },
    { icon: "edit", label: "Rename this branch", isOffered, run: rename },
    {
      icon: "up",
      label: "Make this the main line",
      isOffered: () => isOffered() && remote.isHost,
      run: () => promote().catch(report),
    },
    { icon: "bin", label: "Delete this branch", isOffered, run: remove },
  ];
}

function promotionEffects(side, main) {
  const shared = Math.max(0, firstDifference(main.steps, side.steps) - 1);
  const [sideLast, mainLast] = [side, main].map(({ steps }) => steps.length - 1);
  const outcome = side.is_over
    ? "The game is then over, with this line's result."
    : `The players go on from move ${sideLast} of this line.`;
  return [
    mainLast > shared ? `The game loses ${lostMoves(main, shared)}` : "The game loses no move.",
    sideLast > shared && `It gains ${lostMoves(side, shared)}`,
    `${main.is_over ? "Its present result no longer counts. " : ""}${outcome}`,
    `What is now the main line is kept as the branch ${side.branch}.`,
  ].filter(Boolean);
}
