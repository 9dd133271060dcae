package weft

import "testing"

func TestWaitingInVainBecomesRare(t *testing.T) {
	a, waits := assistance{near: true}, 0
	for range 10_000 {
		if a.due() {
			waits++
			a.note(false)
		}
	}
	if waits < 10 || waits > 20 {
		t.Fatalf("%d of 10,000 calls waited", waits)
	}
	for !a.due() {
	}
	if a.note(true); !a.due() {
		t.Fatal("an answered wait was not followed by another")
	}
	if a.near = false; a.due() {
		t.Fatal("a call to a far server waited")
	}
}
