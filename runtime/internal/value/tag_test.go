package value

import (
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestAnOmittedFieldIsZeroInACopy(t *testing.T) {
	type cache struct {
		valid bool `bt:"-"`
		key   int
	}
	type task struct {
		one   cache
		array [1]cache
		slice []cache
		table map[int]cache
		whole cache `bt:"-"`
		fixed int   `bt:"-,shared"`
	}
	full, bare := cache{true, 1}, cache{key: 1}
	got := copied(t, task{full, [1]cache{full}, []cache{full}, map[int]cache{0: full}, full, 7})
	if want := (task{bare, [1]cache{bare}, []cache{bare}, map[int]cache{0: bare}, cache{}, 7}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if got := copied(t, full); got != bare || planOf[[1]struct{ c cache }]().Flat() {
		t.Errorf("a struct without pointers is copied as %+v, or counts as flat", got)
	}
}

func TestAPointerMustBeOwned(t *testing.T) {
	refuses(t, &url.URL{}, `tag the field bt:"owned"`)
	refuses(t, []*url.URL{{}}, `tag the field bt:"owned"`)
	type inner struct{ target *url.URL }
	type outer struct {
		own *inner `bt:"owned"`
	}
	refuses(t, outer{&inner{&url.URL{}}}, "own.target holds a non-nil *url.URL")
}

type chain struct {
	links []*url.URL `bt:"owned"`
	list  *[]int     `bt:"owned"`
	next  *chain     `bt:"owned"`
}

func TestWhatIsOwnedIsDuplicated(t *testing.T) {
	build := func() chain {
		return chain{[]*url.URL{{Path: "/inn"}, nil}, new([]int), &chain{list: &[]int{1}}}
	}
	v := build()
	restored, err := read[chain](saved(t, v), 0)
	duplicate := copied(t, v)
	v.links[0].Path, (*v.next.list)[0] = "", 0
	if err != nil || !reflect.DeepEqual(restored, build()) || !reflect.DeepEqual(duplicate, build()) {
		t.Errorf("restored %+v with %v, and copied %+v", restored, err, duplicate)
	}
	v.next.next = v.next
	refuses(t, v, "holds itself")
}

func TestAPointerSavedWithoutTheTagIsRead(t *testing.T) {
	type tagged struct {
		held *url.URL `bt:"owned"`
	}
	got, err := read[holder[*url.URL]](saved(t, tagged{&url.URL{Path: "/inn"}}), 0)
	if err != nil || got.held.Path != "/inn" || planOf[tagged]().String() != planOf[holder[*url.URL]]().String() {
		t.Errorf("got %v and %v, described as %v", got, err, planOf[tagged]())
	}
}

func TestTagsCombine(t *testing.T) {
	type alarm struct {
		at    time.Duration `bt:"keep,time"`
		rings int           `bt:"keep=parent"`
	}
	if got, err := read[alarm](saved(t, alarm{1, 2}), 10); err != nil || got != (alarm{11, 2}) {
		t.Errorf("got %v and %v", got, err)
	}
	type slip struct {
		n int `bt:"-,onwed"`
	}
	if err := planOf[slip]().Copy(nil, &slip{1}, new(Arena)); err == nil || !strings.Contains(err.Error(), `bt:"-,onwed"`) {
		t.Errorf("got %v", err)
	}
}
