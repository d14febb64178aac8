package value

import (
	"bytes"
	"errors"
	"math"
	"net/netip"
	"net/url"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/btgen/btgen/runtime/internal/wire"
)

type branch struct {
	name  string
	twigs []branch
}

// mailbox saves itself, though it holds a channel.
type mailbox struct{ letters chan byte }

var errEmptyMailbox = errors.New("no letter")

func (m *mailbox) MarshalBinary() ([]byte, error) {
	if len(m.letters) == 0 {
		return nil, errEmptyMailbox
	}
	letter := <-m.letters
	m.letters <- letter
	return []byte{letter}, nil
}

func (m *mailbox) UnmarshalBinary(data []byte) error {
	m.letters = make(chan byte, 1)
	m.letters <- data[0]
	return nil
}

type everything struct {
	on        bool
	small     int8
	large     uint64
	ratio     float32
	wave      complex128
	text, raw string
	grid      [2][2]int
	none      []int
	empty     []int
	tree      branch
	index     map[[2]int8][]string
	nested    map[string]map[string]string
	nothing   struct{}
	unset     chan int
	address   netip.Addr
	link      *url.URL `bt:"owned"`
	noLink    *url.URL
	due       time.Duration `bt:"time"`
	time.Time               // whose methods must not stand for the whole struct
}

func sample() everything {
	return everything{
		on: true, small: math.MinInt8, large: math.MaxUint64, ratio: 0.1, wave: 1 - 2i, text: "é", raw: "\xff",
		grid: [2][2]int{{1, -2}, {3, 4}}, none: nil, empty: []int{}, nothing: struct{}{}, unset: nil,
		tree:    branch{"a", []branch{{"b", []branch{{name: "c"}}}}},
		index:   map[[2]int8][]string{{1, 2}: {"x"}, {0, 0}: nil, {3, 4}: {"y", "z"}},
		nested:  map[string]map[string]string{"a": {"b": "c"}, "d": {}},
		address: netip.MustParseAddr("192.0.2.1"), link: &url.URL{Path: "/inn"}, due: time.Second, Time: time.Unix(5, 0).UTC(),
	}
}

func planOf[T any]() *Plan { return For(reflect.TypeFor[T]()) }

func saved[T any](t testing.TB, v T) []byte {
	t.Helper()
	data, err := planOf[T]().Append(nil, &v)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func read[T any](data []byte, shift time.Duration) (v T, err error) {
	r := wire.NewReader(data)
	r.Shift = shift
	planOf[T]().Read(&r, &v)
	return v, r.Close()
}

func copied[T any](t *testing.T, v T) (to T) {
	t.Helper()
	if err := planOf[T]().Copy(&to, &v, new(Arena)); err != nil {
		t.Fatal(err)
	}
	return to
}

func TestEveryFormComesBack(t *testing.T) {
	data, want := saved(t, sample()), sample()
	want.due += time.Hour
	if got, err := read[everything](data, time.Hour); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %v\nwant %+v", got, err, want)
	}
	if _, err := cbor.Diagnose(data); err != nil {
		t.Error(err)
	}
	for range 10 {
		if !bytes.Equal(saved(t, sample()), data) {
			t.Fatal("equal values gave different bytes")
		}
	}
}

// The file was written by the first release of the format. Never write it again.
func TestAValueOfVersion1IsRead(t *testing.T) {
	data, err := os.ReadFile("testdata/everything.cbor")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := read[everything](data, 0); err != nil || !reflect.DeepEqual(got, sample()) {
		t.Errorf("got %+v and %v\nwant %+v", got, err, sample())
	}
}

func TestACopySharesNothing(t *testing.T) {
	original := sample()
	got := copied(t, original)
	original.tree.twigs[0].twigs[0].name, original.index[[2]int8{1, 2}][0], original.nested["a"]["b"], original.link.Path = "", "", "", ""
	if !reflect.DeepEqual(got, sample()) {
		t.Errorf("got %+v\nwant %+v", got, sample())
	}
}

func TestATypeCanSaveItself(t *testing.T) {
	type office struct{ box mailbox }
	v := office{mailbox{make(chan byte, 1)}}
	if _, err := planOf[office]().Append(nil, &v); !errors.Is(err, errEmptyMailbox) || !strings.Contains(err.Error(), "office.box") {
		t.Errorf("got %v, want the type's own error", err)
	}
	v.box.letters <- 'x'
	restored, err := read[office](saved(t, v), 0)
	if err != nil || <-restored.box.letters != 'x' || <-copied(t, v).box.letters != 'x' || len(v.box.letters) != 1 {
		t.Errorf("the letter was lost: %v", err)
	}
}

func TestTags(t *testing.T) {
	type tagged struct {
		cache  *int `bt:"-"`
		config *int `bt:"shared"`
	}
	v := tagged{new(1), new(2)}
	if got := copied(t, v); got != (tagged{config: v.config}) {
		t.Errorf("the copy is %v", got)
	}
	if _, err := planOf[tagged]().Append(nil, &v); err == nil {
		t.Error("a shared pointer was saved")
	}
	if got, err := read[tagged](saved(t, tagged{cache: v.cache}), 0); err != nil || got != (tagged{}) {
		t.Errorf("got %v and %v", got, err)
	}
}

type holder[T any] struct{ held T }

func refuses[T any](t *testing.T, v T, want string) {
	t.Helper()
	p := planOf[holder[T]]()
	_, saving := p.Append(nil, &holder[T]{v})
	for _, err := range []error{saving, p.Copy(nil, &holder[T]{v}, new(Arena))} {
		if err == nil || !strings.HasPrefix(err.Error(), "field holder.held") || !strings.Contains(err.Error(), want) {
			t.Errorf("%T gives the error %v, want %q", v, err, want)
		}
	}
}

func TestWhatHasAnIdentityIsRefused(t *testing.T) {
	refuses(t, make(chan int), "holds a non-nil chan int")
	refuses(t, func() {}, "holds a non-nil func()")
	refuses(t, [1]*int{new(1)}, "holds a non-nil *int")
	refuses(t, map[string]error{"a": errEmptyMailbox}, "holds a non-nil error")
	circle := make([]branch, 1)
	circle[0].twigs = circle
	refuses(t, circle, "holds itself")
}

func TestAMistakenTagIsAnError(t *testing.T) {
	type alarm struct {
		at float64 `bt:"time"`
	}
	if _, err := planOf[alarm]().Append(nil, &alarm{1}); err == nil || !strings.Contains(err.Error(), `alarm.at has the tag bt:"time"`) {
		t.Errorf("got %v", err)
	}
}

// Descriptions are in snapshots, so a change here refuses all that were saved before it.
func TestDescriptionsNeverChange(t *testing.T) {
	const want = "{on bool; small int8; large uint64; ratio float32; wave complex128; text string; raw string; grid [2][2]int; " +
		"none []int; empty []int; tree {name string; twigs []^2}; index map[[2]int8][]string; nested map[string]map[string]string; " +
		"nothing {}; unset nil; address binary Addr; link *binary URL; noLink *binary URL; due time; Time binary Time}"
	if got := planOf[everything]().String(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestDamageIsRefused(t *testing.T) {
	_, tooLarge := read[int8](saved(t, 128), 0)
	_, tooDeep := read[branch](bytes.Repeat([]byte{0x82, 0x60, 0x81}, 10*maxDepth), 0)
	_, tooMany := read[[][1000]int](saved(t, make([]int, 999)), 0)
	for want, err := range map[string]error{"does not fit": tooLarge, "too deeply": tooDeep, "claims to be longer": tooMany} {
		if !errors.Is(err, wire.ErrDamaged) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzRead checks that whatever can be read can be written and read again.
func FuzzRead(f *testing.F) {
	f.Add(saved(f, sample()))
	f.Add(saved(f, everything{}))
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := read[everything](data, 0)
		if err != nil {
			return
		}
		v.link, v.noLink, v.Time = nil, nil, time.Time{} // their own methods do not promise that
		if _, err := read[everything](saved(t, v), 0); err != nil {
			t.Error(err)
		}
	})
}
