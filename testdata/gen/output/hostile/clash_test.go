package hostile

import "testing"

// Names in test files count too.
var time, clashBatchCore int

func TestNamesKeepTheirMeaning(test *testing.T) {
	var one, many w
	if _, err := new(ClashTree).Tick(&one, "a", 0); err != nil {
		test.Fatal(err)
	}
	if err := new(ClashBatch).Tick(&many, []agent{"a"}, 0); err != nil {
		test.Fatal(err)
	}
	for _, log := range []w{one, many} {
		log.Want(test, "s r t b c i now status gate one out err held agents n strconv",
			"their bt their time LOUD", "1 2 3 4 5", "at 1", "at 0", "1 2 3 8")
	}
}
