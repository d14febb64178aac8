package format_test

import (
	"math/rand/v2"
	"strings"
)

// productions is the grammar. A rule's first choice is its shortest, which ends the recursion.
var productions = map[string][]string{
	"FILE":        {"DECLARATION", "DECLARATION FILE"},
	"DECLARATION": {"tree T ( TYPE COMMA ) BLOCK", "tree T ( TYPE , TYPE COMMA ) restarts BLOCK", "tree T ( NAME TYPE , NAME TYPE COMMA ) BLOCK", "subtree NAME ( OPTIONS ) BLOCK", "subtree NAME ( PARAMETERS ) BLOCK", "kinds K ( NAME COMMA ) { NAMES COMMA }", "import SPEC", "import ( SPECS )"},
	"SPEC":        {`"time"`, `m "math"`, "_ `embed`"},
	"SPECS":       {"", "SPEC SPECS", "SPEC ; SPECS"},
	"PARAMETERS":  {"", "NAMES TYPE COMMA", "NAME TYPE , NAMES TYPE COMMA"},
	"OPTIONS":     {"@ NAME COMMA", "@ NAME ... COMMA", "@ NAME , OPTIONS", "NAME TYPE = SHORT COMMA", "NAME TYPE = SHORT , OPTIONS", "NAMES TYPE , OPTIONS"},
	"SHORT":       {"X", "X", "1m30s", "- 2.5s"},
	"NAMES":       {"NAME", "NAME , NAMES"},
	"NAME":        {"a", "longer_name", "名前", "tree", "as", "restarts"},
	"COMMA":       {"", ","},

	"BLOCK":    {"{ }", "{ CHILDREN }", "{ CHILDREN }", "{ CHILDREN }"},
	"CHILDREN": {"CHILD COMMA", "CHILD => BLOCK COMMA", "CHILD , CHILDREN", "CHILD => BLOCK COMMA CHILDREN", "LET COMMA", "LET , CHILDREN"},
	"CHILD":    {"NODE", `NODE as "name"`, "when ( LIST ) => NODE", "score ( VALUE ) => NODE", "weight ( VALUE ) => NODE", "when ( NAME := X , times : 1 COMMA ) => NODE", "NAME := task ( X )"},
	"LET":      {"NAME := SHORT", "score := SHORT", `NAME := SHORT as "name"`, "NAME := Commit => BLOCK", "when ( X ) => NAME := SHORT"},
	"NODE":     {"Fail", "act ( LIST )", "@ NAME", "@ NAME ( )", "@ NAME ...", "@ m . NAME ( NAME : VALUE COMMA )", "ForEach ( NAME := X COMMA )", "task ( X , halt : X COMMA )", "task ( ( X , Graceful COMMA ) COMMA )"},
	"LIST":     {"VALUE COMMA", "VALUE , LIST"},
	"VALUE":    {"X", "X", "X", "1m30s", "- 2.5s", "cooldown ( 5s , shared : NAME COMMA )"},

	"X":       {"OPERAND", "OPERAND", "UNARY X", "X BINARY X", "LITERAL"},
	"OPERAND": {"NAME", "( X )", "OPERAND . NAME", "OPERAND ( LIST )", "f ( X ... COMMA )", "OPERAND [ X ]", "f [ TYPE , TYPE COMMA ] ( )", "OPERAND [ X : ]", "OPERAND [ : X : X ]", "OPERAND . ( TYPE )", "P { ENTRIES }", "[ ] TYPE { LIST }", "( TYPE ) ( X )"},
	"ENTRIES": {"", "NAME : VALUE COMMA", "NAME : VALUE , ENTRIES", "X : { LIST } , ENTRIES"},
	"LITERAL": {"1", "1.", ".5", "0x_fF", "1E3", "2i", "'}'", `"// text"`, "`raw\n\t/*text*/`", "1 . NAME", "1. . NAME"},
	"UNARY":   {"!", "-", "+", "^", "*", "&", "<-"},
	"BINARY":  {"&&", "||", "+", "-", "*", "/", "&", "&^", "<", "<<", "==", ">="},
	"TYPE":    {"int", "* TYPE", "m . T", "[ ] TYPE", "[ 2 ] TYPE", "map [ TYPE ] TYPE", "G [ TYPE COMMA ]", "chan TYPE", "chan <- TYPE", "chan ( <- chan TYPE )", "func ( PARAMETERS ) ( TYPE COMMA )", "func ( ... TYPE ) bool", "struct { FIELDS }", "interface { M ( ) ; ~ int | TYPE }"},
	"FIELDS":  {"", "NAMES TYPE", "NAME TYPE `tag` ; FIELDS"},
}

// randomFile returns a file that follows the grammar, with a space after each token.
func randomFile(random *rand.Rand) string {
	var b strings.Builder
	var expand func(symbol string, depth int)
	expand = func(symbol string, depth int) {
		choices, isRule := productions[symbol]
		if !isRule {
			b.WriteString(symbol + " ")
			return
		}
		choice := choices[0]
		if depth < 12 {
			choice = choices[random.IntN(len(choices))]
		}
		for part := range strings.SplitSeq(choice, " ") {
			expand(part, depth+1)
		}
	}
	expand("FILE", 0)
	return b.String()
}

// gaps may stand between any two tokens.
var gaps = []string{
	" ", "\n", "\n\n\n", "\t", "\r\n",
	" // a\n", "\n// b  \n", "\n\n// c\n\n", " //\n// d\n",
	" /* e */", "\n/* f */ ", " /* g */\n", " /* h *//**/ // i\n", " /* j\n\t k\n\n*/", "\n  /*\n   * l\n   */\n",
}

// respaced returns the tokens of a file with the gaps that choices pick, and then with spaces.
func respaced(text string, choices []byte) string {
	var b strings.Builder
	file, _ := parse(text)
	for k, token := range file.Tokens {
		b.WriteString(token.Text)
		if k < len(choices) {
			b.WriteString(gaps[int(choices[k])%len(gaps)])
		} else {
			b.WriteString(" ")
		}
	}
	return b.String()
}
