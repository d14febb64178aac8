package value

import (
	"fmt"
	"reflect"
	"strings"
)

// tag is what a field's bt tag says: words with commas between them.
type tag struct {
	omitted             bool // "-"
	shared              bool
	owned               bool
	moment              bool // "time"
	keep, keepForParent bool
	badTag              error
}

func tagOf(f reflect.StructField) tag {
	t, text := tag{omitted: f.Name == "_"}, f.Tag.Get("bt")
	if text == "" {
		return t
	}
	for word := range strings.SplitSeq(text, ",") {
		switch word = strings.TrimSpace(word); {
		case word == "-":
			t.omitted = true
		case word == "shared":
			t.shared = true
		case word == "owned":
			t.owned = true
		case word == "time" && f.Type.Kind() == reflect.Int64:
			t.moment = true
		case word == "keep":
			t.keep = true
		case word == "keep=parent":
			t.keepForParent = true
		default:
			t.badTag = fmt.Errorf(`has the tag bt:%q: use "-", "owned", "shared", or on a time.Duration "time"`, text)
		}
	}
	return t
}
