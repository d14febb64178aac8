const path = require("node:path");
const vscode = require("vscode");

// Preview shows "btgen graph" of a file beside it, and draws it anew whenever a .bt file is saved.
class Preview {
  #panel;
  #uri;
  #drawings = 0;
  #toolFor;
  #listener = vscode.workspace.onDidSaveTextDocument((document) => document.languageId === "bt" && this.#draw());

  constructor(toolFor) {
    this.#toolFor = toolFor;
  }

  show(uri) {
    if (!this.#panel) {
      this.#panel = vscode.window.createWebviewPanel("btgen.graph", "", { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
      this.#panel.onDidDispose(() => (this.#panel = undefined));
    }
    this.#uri = uri;
    this.#panel.title = `Graph of ${path.basename(uri.fsPath)}`;
    this.#panel.reveal(undefined, true);
    return this.#draw();
  }

  async #draw() {
    if (!this.#panel) return;
    const drawing = ++this.#drawings;
    let body;
    try {
      const tool = await this.#toolFor(this.#uri);
      if (!tool) throw new Error("btgen is not running: see its output.");
      const svg = await tool.run("graph", "--format", "svg", this.#uri.fsPath);
      body = `<img alt="The trees of the file" src="data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}">`;
    } catch (error) {
      body = `<pre>${error.message.replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</pre>`;
    }
    if (this.#panel && drawing === this.#drawings) {
      this.#panel.webview.html = `<!DOCTYPE html><meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:"><p>${body}`;
    }
  }

  dispose() {
    this.#listener.dispose();
    this.#panel?.dispose();
  }
}

module.exports = { Preview };
