package lsp

// These are the parts of the Language Server Protocol 3.17 that the server uses.

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"` // in UTF-16 code units
}

type span struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string `json:"uri"`
	Range span   `json:"range"`
}

type textEdit struct {
	Range   span   `json:"range"`
	NewText string `json:"newText"`
}

type workspaceEdit struct {
	Changes map[string][]textEdit `json:"changes"`
}

type markup struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

func markdown(text string) *markup { return &markup{"markdown", text} }

type initializeParams struct {
	Capabilities struct {
		TextDocument struct {
			Completion struct {
				CompletionItem struct{ SnippetSupport bool }
			}
		}
	}
}

type documentParams struct {
	TextDocument struct {
		URI, LanguageID, Text string
		Version               int
	}
}

type changeParams struct {
	documentParams
	ContentChanges []struct {
		Range *span
		Text  string
	}
}

type positionParams struct {
	documentParams
	Position position
}

type referenceParams struct {
	positionParams
	Context struct{ IncludeDeclaration bool }
}

type renameParams struct {
	positionParams
	NewName string
}

type codeActionParams struct {
	documentParams
	Range span
}

type diagnostic struct {
	Range              span      `json:"range"`
	Severity           int       `json:"severity"`
	Source             string    `json:"source"`
	Message            string    `json:"message"`
	RelatedInformation []related `json:"relatedInformation,omitempty"`
}

const (
	errorSeverity = iota + 1
	warningSeverity
	informationSeverity
)

type related struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type publishParams struct {
	URI         string       `json:"uri"`
	Version     *int         `json:"version,omitempty"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type codeAction struct {
	Title       string        `json:"title"`
	Kind        string        `json:"kind"`
	Diagnostics []diagnostic  `json:"diagnostics"`
	Edit        workspaceEdit `json:"edit"`
}

type completionList struct {
	IsIncomplete bool             `json:"isIncomplete"`
	Items        []completionItem `json:"items"`
}

type completionItem struct {
	Label            string   `json:"label"`
	Kind             itemKind `json:"kind"`
	Detail           string   `json:"detail,omitempty"`
	Documentation    *markup  `json:"documentation,omitempty"`
	SortText         string   `json:"sortText"`
	InsertTextFormat int      `json:"insertTextFormat,omitempty"`
	TextEdit         textEdit `json:"textEdit"`
}

const snippetFormat = 2

type itemKind int

const (
	methodItem   itemKind = 2
	functionItem itemKind = 3
	fieldItem    itemKind = 5
	variableItem itemKind = 6
	classItem    itemKind = 7
	moduleItem   itemKind = 9
	propertyItem itemKind = 10
	keywordItem  itemKind = 14
	memberItem   itemKind = 20
	constantItem itemKind = 21
	structItem   itemKind = 22
)

type signatureHelp struct {
	Signatures      []signature `json:"signatures"`
	ActiveParameter int         `json:"activeParameter"`
}

type signature struct {
	Label         string      `json:"label"`
	Documentation *markup     `json:"documentation,omitempty"`
	Parameters    []parameter `json:"parameters"`
}

type parameter struct {
	Label [2]int `json:"label"` // where it is in the signature's
}

type hover struct {
	Contents *markup `json:"contents"`
	Range    span    `json:"range"`
}

type documentSymbol struct {
	Name           string           `json:"name"`
	Detail         string           `json:"detail,omitempty"`
	Kind           int              `json:"kind"`
	Range          span             `json:"range"`
	SelectionRange span             `json:"selectionRange"`
	Children       []documentSymbol `json:"children,omitempty"`
}

// The kinds of a documentSymbol.
const (
	classOutline    = 5
	enumOutline     = 10
	functionOutline = 12
	variableOutline = 13
	objectOutline   = 19
	memberOutline   = 22
)

type foldingRange struct {
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
	Kind      string `json:"kind,omitempty"`
}

type semanticTokens struct {
	Data []int `json:"data"`
}

// The error codes that the protocol adds to those of JSON-RPC.
const (
	codeNotInitialized = -32002
	codeCanceled       = -32800
	codeFailed         = -32803
)

const capabilities = `{
	"textDocumentSync": {"openClose": true, "change": 2, "save": true},
	"completionProvider": {"triggerCharacters": [".", "@", "(", "\""]},
	"signatureHelpProvider": {"triggerCharacters": ["(", ","]},
	"codeActionProvider": {"codeActionKinds": ["quickfix"]},
	"renameProvider": {"prepareProvider": true},
	"hoverProvider": true,
	"definitionProvider": true,
	"referencesProvider": true,
	"documentSymbolProvider": true,
	"foldingRangeProvider": true,
	"documentFormattingProvider": true,
	"semanticTokensProvider": {"full": true, "legend": {"tokenModifiers": [], "tokenTypes":
		["keyword", "class", "function", "property", "string", "number", "comment"]}}
}`
