// Making, renaming, promoting and deleting branches.

import { goTo, redirectTo } from "../ui/address.js";
import { openForm } from "../ui/dialogs.js";
import { html } from "../ui/dom.js";
import { field, paragraph } from "../ui/widgets.js";

const NAME_RULE = "Letters, digits, - and _.";

export function branchActions({ playback, remote, address }) {
  const { api, path, isHost, me } = remote;
  const { branch } = playback.timeline;
  const branchPath = `${path}/branches/${encodeURIComponent(branch)}`;
  const addressOf = (name) => ({ ...address, branch: name, event: null, at: null });
  const isOffered = () => isHost && branch !== "main" && !address.event;

  function create() {
    const { ply, event } = playback.step;
    const taken = new Set(playback.tree.map((line) => line.branch));
    let suggestion = `from-${ply}`;
    for (let copy = 2; taken.has(suggestion); copy++) suggestion = `from-${ply}-${copy}`;
    const name = html("input", { required: true, autofocus: true, value: suggestion });
    const reshuffle = html("input", { type: "checkbox" });
    async function submit() {
      const body = { name: name.value.trim(), event, reshuffle: reshuffle.checked };
      const made = await api.send("POST", `${path}/branches`, { query: { branch }, body });
      goTo(addressOf(made.branch));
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
    const name = html("input", { required: true, autofocus: true, value: branch });
    async function submit() {
      const renamed = await api.send("PATCH", branchPath, { body: { name: name.value.trim() } });
      redirectTo(addressOf(renamed.branch));
    }
    openForm("Rename this branch", "Rename", submit, field("Name", name, NAME_RULE));
    name.select();
  }

  function promote() {
    const body = { expect: playback.head.revision };
    async function submit() {
      await api.send("POST", `${branchPath}/promote`, { body });
      goTo(addressOf(null));
    }
    const effect = `The players go on from move ${playback.last} of this line. What is now the main line is kept as ${branch}.`;
    openForm(`Make ${branch} the main line?`, "Make it main", submit, paragraph(effect));
  }

  function remove() {
    async function submit() {
      await api.send("DELETE", branchPath);
      redirectTo(addressOf(null));
    }
    const effect = "Its name goes. Its moves stay in the tree, as an abandoned line.";
    openForm(`Delete the branch ${branch}?`, "Delete", submit, paragraph(effect));
  }

  const mayBranch = () => remote.table.open && me.role !== "spectator";
  return [
    { icon: "branch", label: "Branch from here", isOffered: mayBranch, run: create },
    { icon: "edit", label: "Rename this branch", isOffered, run: rename },
    { icon: "up", label: "Make this the main line", isOffered, run: promote },
    { icon: "bin", label: "Delete this branch", isOffered, run: remove },
  ];
}
