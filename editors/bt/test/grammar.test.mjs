import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const extension = join(import.meta.dirname, "..");
const read = (...path) => readFileSync(join(...path), "utf8");

// The grammar is found as an editor finds it, through the manifest.
const { contributes } = JSON.parse(read(extension, "package.json"));
const [{ scopeName, path }] = contributes.grammars;
await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: oniguruma,
  loadGrammar: async () => textmate.parseRawGrammar(read(extension, path), path),
}).loadGrammar(scopeName);

// tokenize returns [text, innermost scope] for each token that has a scope, and how many rules are open at the end.
function tokenize(source) {
  const tokens = [];
  let stack = textmate.INITIAL;
  for (const line of source.split("\n")) {
    const result = grammar.tokenizeLine(line, stack);
    for (const { startIndex, endIndex, scopes } of result.tokens) {
      const scope = scopes.length > 1 ? scopes.at(-1).replace(/\.bt$/, "") : "";
      tokens.push([line.slice(startIndex, endIndex), scope]);
    }
    stack = result.ruleStack;
  }
  return { tokens, open: stack.depth - 1 };
}

const inTree = (body) => `tree T(int) { ${body} }`;

// Each case has a source, and the scope of the last token with each text. "" is no scope.
const cases = {
  imports: [
    '//go:build linux\nimport ( m "math"; _ `embed` )',
    { "//go:build linux": "meta.preprocessor", import: "keyword.control.import", math: "string.quoted.double", embed: "string.quoted.raw" },
  ],
  kinds: [
    "kinds Species(speciesOf) { prey, // eaten\n 捕食者 }",
    { kinds: "storage.type", Species: "entity.name.type", speciesOf: "variable.other", "// eaten": "comment.line.double-slash", 捕食者: "variable.other.enummember" },
  ],
  tree: [
    "tree Guard(*geo.World, struct{ id [2]int })\nrestarts { Fail }",
    { tree: "storage.type", Guard: "entity.name.type", World: "entity.name.type", struct: "keyword.other", restarts: "storage.modifier", Fail: "support.class" },
  ],
  subtree: [
    "subtree fight(a, b float64,\n  pick func(int, bool)) {}",
    { subtree: "storage.type", fight: "entity.name.function", a: "variable.parameter", b: "variable.parameter", pick: "variable.parameter", float64: "entity.name.type", bool: "entity.name.type" },
  ],
  nodes: [
    inTree('when(a) => ReactiveSequence as "go" => { task(b, halt: c), @ Wait }'),
    { when: "keyword.control.conditional", "=>": "keyword.operator.arrow", ReactiveSequence: "support.class", as: "keyword.other", task: "support.function", halt: "variable.parameter", "@": "keyword.operator.subtree", Wait: "entity.name.function" },
  ],
  "a header with names": [
    "tree Caster(z *Zone, e geo.Entity) { Idle }",
    { z: "variable.parameter", Zone: "entity.name.type", e: "variable.parameter", geo: "entity.name.type", Idle: "support.function" },
  ],
  variables: [
    inTree('when(foe := nearest, times: 1) => Sequence => { score := P{a, b}.X * 2 as "n", plan := Timeout(2s) => { task(F) }, Fail }'),
    { foe: "variable.other.constant", ":=": "keyword.operator.assignment", times: "variable.parameter", score: "variable.other.constant", X: "variable.other", as: "keyword.other", Timeout: "support.class", Fail: "support.class" },
  ],
  libraries: [
    "subtree Mortal(rise time.Duration = 30s, @rest...) { @ lib.Engage(reach: 2) => { weight(1) => @ others... } }",
    { rise: "variable.parameter", "30s": "constant.numeric.duration", rest: "variable.parameter", lib: "entity.name.namespace", Engage: "entity.name.function", reach: "variable.parameter", weight: "keyword.control.conditional", others: "entity.name.function" },
  ],
  "an unknown node": [inTree("Sequences"), { Sequences: "" }],
  "reserved words": [
    inTree('when(is_kind("prey") && cooldown(1, shared: K), x.plugged) => task(f, Graceful)'),
    { is_kind: "support.function", cooldown: "support.function", Graceful: "support.function", shared: "variable.parameter", plugged: "variable.other", "&&": "keyword.operator" },
  ],
  "the language's words as Go names": [
    inTree("act(f(Select, when, tree, State{ halt: true }))"),
    { f: "entity.name.function", Select: "variable.other", when: "variable.other", tree: "variable.other", State: "entity.name.type", halt: "variable.other.property", true: "constant.language" },
  ],
  numbers: [
    inTree("act(f(1m30.5s, .5ms, 3µs, 1_000, 0x1.8p-2, 1e-3, 2i, 0b11, m30s))"),
    { "1m30.5s": "constant.numeric.duration", ".5ms": "constant.numeric.duration", "3µs": "constant.numeric.duration", "1_000": "constant.numeric", "0x1.8p-2": "constant.numeric", "1e-3": "constant.numeric", "2i": "constant.numeric", "0b11": "constant.numeric", m30s: "variable.other" },
  ],
  "brackets in strings and comments": [
    inTree("act(f(\"\\\")//\", ')', `\n}`)) /* }\n) */, Fail"),
    { '\\"': "constant.character.escape", ")//": "string.quoted.double", ") ": "comment.block", Fail: "support.class" },
  ],
  "brackets and quotes left open": [
    'tree T(int) { Select => { act(f(P{"a\nsubtree next() { Fail }',
    { subtree: "storage.type", next: "entity.name.function", Fail: "support.class" },
  ],
};

for (const [name, [source, want]] of Object.entries(cases)) {
  test(name, () => {
    const { tokens, open } = tokenize(source);
    const scopeOf = (text) => tokens.findLast(([token]) => token === text || token.trim() === text)?.[1];
    assert.deepEqual(Object.fromEntries(Object.keys(want).map((text) => [text, scopeOf(text)])), want);
    assert.equal(open, 0);
  });
}

test("every word of the repository's trees has a scope", () => {
  const root = join(extension, "../..");
  const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith(".bt"));
  assert.ok(files.length > 10);
  for (const file of files) {
    const { tokens, open } = tokenize(read(root, file));
    const isImportName = (k) => tokens[k + 1]?.[0] === '"';
    assert.deepEqual(tokens.filter(([text, scope], k) => !scope && /[\p{L}\d]/u.test(text) && !isImportName(k)), [], file);
    assert.equal(open, 0, file);
  }
});

test("the manifest ties the grammar and the configuration to .bt files", () => {
  const [language] = contributes.languages;
  assert.deepEqual(language.extensions, [".bt"]);
  assert.equal(contributes.grammars[0].language, language.id);
  assert.equal(JSON.parse(read(extension, path)).scopeName, scopeName);
  assert.equal(JSON.parse(read(extension, language.configuration)).comments.lineComment, "//");
});
