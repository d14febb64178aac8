const vscode = require("vscode");
const { LanguageClient, State } = require("vscode-languageclient/node");

// Server is "btgen lsp" for the .bt files of one module.
class Server {
  #client;
  #listeners;
  #unsaved = new Set(); // the Go documents that the server has open

  // A selector cannot leave out the modules inside a module, so owns says which files are this server's.
  // serverFor finds the one for another file.
  constructor(tool, owns, serverFor, log) {
    const ours = (params) => !params?.textDocument || isGo(params.textDocument.uri) || owns(vscode.Uri.parse(params.textDocument.uri));
    // VS Code merges most answers, but asks only one formatter of an extension.
    const elsewhere = async (type, params, token) => {
      const owner = (type.method ?? type) === "textDocument/formatting" && (await serverFor(vscode.Uri.parse(params.textDocument.uri)));
      return owner ? owner.#client.sendRequest(type, params, token) : null;
    };
    const watcher = vscode.workspace.createFileSystemWatcher("**/{*.go,*.bt,go.mod,go.sum,go.work}");
    this.#client = new LanguageClient("btgen", "btgen", tool.command("lsp"), {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "bt" })),
      outputChannel: log,
      synchronize: { fileEvents: watcher },
      middleware: {
        sendRequest: (type, params, token, next) => (ours(params) ? next(type, params, token) : elsewhere(type, params, token)),
        sendNotification: (type, next, params) => (ours(params) ? next(type, params) : Promise.resolve()),
      },
    });

    // Go files are not in the selector, where they would get a second formatter. The server needs only their unsaved text.
    const { workspace } = vscode;
    this.#listeners = vscode.Disposable.from(
      watcher,
      workspace.onDidChangeTextDocument((event) => event.contentChanges.length > 0 && this.#sendGo(event.document)),
      workspace.onDidCloseTextDocument((document) => this.#unsaved.delete(document) && this.#send("didClose", document)),
      this.#client.onDidChangeState(() => {
        this.#unsaved.clear();
        workspace.textDocuments.filter((document) => document.isDirty).forEach((document) => this.#sendGo(document));
      }),
    );
  }

  #sendGo(document) {
    if (document.uri.scheme !== "file" || !isGo(document.fileName)) return;
    const text = document.getText();
    if (this.#unsaved.has(document)) {
      this.#send("didChange", document, {}, { contentChanges: [{ text }] });
    } else {
      this.#unsaved.add(document);
      this.#send("didOpen", document, { languageId: "go", text });
    }
  }

  #send(method, { uri, version }, item, params) {
    if (this.#client.state !== State.Running) return;
    this.#client.sendNotification(`textDocument/${method}`, { textDocument: { uri: uri.toString(), version, ...item }, ...params });
  }

  start() {
    return this.#client.start();
  }

  stop() {
    this.#listeners.dispose();
    return this.#client.dispose();
  }
}

const isGo = (name) => name.endsWith(".go");

module.exports = { Server };
