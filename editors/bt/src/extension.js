const { existsSync, readdirSync } = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");
const { Preview } = require("./preview");
const { Server } = require("./server");
const { Tool } = require("./tool");

let log;
const modules = new Map(); // promises of { tool, server }, or of undefined, by directory

// moduleOf returns the directory of a document's Go module, or "" if it is in none.
function moduleOf(uri) {
  for (let dir = uri.fsPath; uri.scheme === "file" && dir !== path.dirname(dir); ) {
    dir = path.dirname(dir);
    if (existsSync(path.join(dir, "go.mod"))) return dir;
  }
  return "";
}

// moduleFor starts the server of a document's module, unless that has been tried. Modules may require different versions.
function moduleFor(uri) {
  const dir = moduleOf(uri);
  if (!modules.has(dir)) modules.set(dir, start(dir));
  return modules.get(dir);
}

async function start(dir) {
  try {
    const progress = { location: vscode.ProgressLocation.Window, title: "Building btgen" };
    const tool = await vscode.window.withProgress(progress, () => Tool.find(dir));
    const server = new Server(tool, (uri) => moduleOf(uri) === dir, async (uri) => (await moduleFor(uri))?.server, log);
    await server.start();
    return { tool, server };
  } catch (error) {
    log.error(error.message);
    // A library in the module cache is no place to add a tool to.
    if (dir && vscode.workspace.getWorkspaceFolder(vscode.Uri.file(dir))) {
      vscode.window.showWarningMessage(`btgen could not start. Add it to the module as a tool, and run "btgen: Restart". ${error.message}`);
    }
  }
}

function opened(document) {
  if (document.languageId === "bt" && vscode.workspace.isTrusted) moduleFor(document.uri);
}

// The output follows from the leaves too, and from libraries, so the whole module is generated.
async function saved(document) {
  const besideTrees = () => readdirSync(path.dirname(document.fileName)).some((name) => name.endsWith(".bt"));
  const wanted = vscode.workspace.isTrusted && vscode.workspace.getConfiguration("btgen", document).get("generateOnSave");
  if (!wanted || !moduleOf(document.uri) || !(document.languageId === "bt" || (document.languageId === "go" && besideTrees()))) return;
  try {
    await (await moduleFor(document.uri))?.tool.generate();
  } catch (error) {
    log.warn(error.message);
    vscode.window.setStatusBarMessage("$(warning) btgen gen failed: see the problems, or btgen's output", 8000);
  }
}

async function stop() {
  const started = await Promise.all(modules.values());
  modules.clear();
  await Promise.allSettled(started.map((module) => module?.server.stop()));
}

async function restart() {
  await stop();
  vscode.workspace.textDocuments.forEach(opened);
}

function activate(context) {
  log = vscode.window.createOutputChannel("btgen", { log: true });
  const preview = new Preview(async (uri) => (await moduleFor(uri))?.tool);
  context.subscriptions.push(
    log,
    preview,
    vscode.workspace.onDidOpenTextDocument(opened),
    vscode.workspace.onDidSaveTextDocument(saved),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("btgen.flags") && restart()),
    vscode.commands.registerCommand("btgen.restart", restart),
    vscode.commands.registerCommand("btgen.preview", (uri = vscode.window.activeTextEditor?.document.uri) => {
      if (uri && vscode.workspace.isTrusted) return preview.show(uri);
    }),
  );
  vscode.workspace.textDocuments.forEach(opened);
}

module.exports = { activate, deactivate: stop };
