const { promisify } = require("node:util");
const execFile = promisify(require("node:child_process").execFile);
const vscode = require("vscode");

// Tool is the btgen command of one module.
class Tool {
  #generating = Promise.resolve();

  constructor(words, dir) {
    this.words = words;
    this.dir = dir || undefined;
  }

  // find returns the module's own tool, which this builds, or else a btgen on the PATH. dir is "" outside a module.
  static async find(dir) {
    let failure;
    for (const words of dir ? [["go", "tool", "btgen"], ["btgen"]] : [["btgen"]]) {
      const tool = new Tool(words, dir);
      try {
        await tool.run("help");
        return tool;
      } catch (error) {
        failure ??= error;
      }
    }
    throw failure;
  }

  // command returns how to start one of the commands, in the form that the language client takes.
  command(name, ...args) {
    const flags = name === "help" ? [] : vscode.workspace.getConfiguration("btgen").get("flags");
    return { command: this.words[0], args: [...this.words.slice(1), name, ...flags, ...args], options: { cwd: this.dir } };
  }

  // run returns what a command prints. An error has its complaints.
  async run(...words) {
    const { command, args, options } = this.command(...words);
    try {
      return (await execFile(command, args, { ...options, maxBuffer: Infinity })).stdout;
    } catch (error) {
      throw new Error(error.stderr || error.message);
    }
  }

  // generate waits for the run before it, which might otherwise write older output last.
  generate() {
    const run = () => this.run("gen", "./...");
    return (this.#generating = this.#generating.then(run, run));
  }
}

module.exports = { Tool };
