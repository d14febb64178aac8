package label

import "testing"

func TestNode(t *testing.T) {
	for _, c := range []struct{ plugged, when, name, want string }{
		{"", "", "Select", "Select"},
		{"", "when(hurt)", "task(flee)", "when(hurt) => task(flee)"},
		{"Bow", "", "Select", "Bow: Select"},
		{"a\n", "b\r", "c\t", `a\n: b\r => c\t`},
	} {
		if got := Node(c.plugged, c.when, c.name); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestPlain(t *testing.T) {
	for _, text := range []string{`<script>"&\`, "it's", "見張り\u3000番", "می\u200cخواهم", "👩\u200d🚒"} {
		if got := Plain(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	for text, want := range map[string]string{
		"\x1b[2J": `\x1b[2J`, "\u009b2J": `\u009b2J`, "a\u202eb": `a\u202eb`, "a\u2028b": `a\u2028b`, "\x00": `\x00`, "\x9b": "\ufffd",
	} {
		if got := Plain(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
