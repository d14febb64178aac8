// Below the table: the chosen node with agents that ran it, and the errors of leaves.
"use strict";

class NodeView {
  constructor(page) {
    this.page = page;
    $("again").onclick = () => page.chooseNode(page.tree.node);
  }

  draw(tree) {
    const node = tree.rows.find((row) => row.id === tree.node);
    let hint = "";
    if (!tree.node) hint = "Click a node to see its source line and find the agents that run it.";
    else if (!node && tree.rows.length > 0) hint = "The node in the address is not in this tree now.";
    setText($("node-hint"), hint);
    $("node-details").hidden = !node;
    setText($("node-source"), node?.source ?? "");
    setText($("node-text"), node ? node.text || plainLabel(node) : "");
    this.drawFound(tree);

    $("faults").hidden = !tree.state.faults;
    fill($("fault-list"), tree.state.faults ?? [], (faults) =>
      faults.map((fault) => leafErrorItem(fault, `${plural(fault.times, "time")}, last at ${clock(fault.now)}`)));
  }

  drawFound({ found, connected, state }) {
    const agents = (connected && found?.agents) || [];
    let hint = "Follow one that ran it:";
    if (!connected) hint = "Its agents cannot be found until the program is back.";
    else if (!found) hint = "Waiting for the next tick.";
    else if (agents.length === 0) hint = found.done ? "No agent has run it since you chose it. Any that does will appear here." : "Looking for agents…";
    $("found").hidden = Boolean(state.single);
    $("again").hidden = !connected || Boolean(state.single) || $("node-details").hidden;
    setText($("found-hint"), hint);
    showEach($("chips"), agents, () => element("button", "chip"), (chip, { name, pin, gone }) => {
      setText(chip, name);
      chip.title = gone ? meanings.gone : name;
      chip.classList.toggle("gone", Boolean(gone));
      chip.onclick = () => this.page.change(({ following }) => following.choose({ pin }));
    });
  }
}
