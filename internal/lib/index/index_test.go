package index

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stint/stint/internal/lib/disk"
)

func listing(x *Index, prefix string) (pairs []string) {
	for key, value := range x.Scan(prefix) {
		pairs = append(pairs, key+"="+value)
	}
	return pairs
}

func TestAnIndexBehavesAsASortedMap(t *testing.T) {
	cache := Cache{disk.Dir{Path: t.TempDir()}, "test"}
	random, model, x, deepest := rand.New(rand.NewPCG(1, 2)), map[string]string{}, cache.New(), 0
	randomKey := func() string { return Key('t', random.Int64N(20), random.Int64N(1000)) }
	for step := range 300 {
		changes := 1 + random.IntN(30)
		if step == 0 {
			changes = 20_000
		}
		for range changes {
			if key := randomKey(); random.IntN(3) == 0 {
				x.Delete(key)
				delete(model, key)
			} else {
				model[key] = strings.Repeat("v", random.IntN(200))
				x.Set(key, model[key])
			}
		}
		prefix, key := Key('t', random.Int64N(21)), randomKey()
		var want []string
		for k, v := range maps.All(model) {
			if strings.HasPrefix(k, prefix) {
				want = append(want, k+"="+v)
			}
		}
		slices.Sort(want)
		if got := listing(x, prefix); !slices.Equal(got, want) {
			t.Fatalf("step %d: a scan has %d entries, want %d", step, len(got), len(want))
		}
		_, exists := model[key]
		if got, ok := x.Get(key); got != model[key] || ok != exists {
			t.Fatalf("step %d: Get = %q, %v", step, got, ok)
		}
		if err := x.Save(fmt.Sprint(step)); err != nil {
			t.Fatal(err)
		}
		x.Close()
		x = cache.OpenLatest()
		if x.Name() != fmt.Sprint(step) || len(cache.files()) != len(x.layers) {
			t.Fatalf("step %d: state %q has %d layers in %d files", step, x.Name(), len(x.layers), len(cache.files()))
		}
		deepest = max(deepest, len(x.layers))
	}
	if deepest < 3 || deepest > 6 {
		t.Errorf("the stack was up to %d layers deep", deepest)
	}
}

func TestDamageIsNeverAnAnswer(t *testing.T) {
	cache := Cache{disk.Dir{Path: t.TempDir()}, "test"}
	x := cache.New()
	for n := range int64(1500) {
		x.Set(Key('t', n), "value")
	}
	if err := x.Save("state"); err != nil {
		t.Fatal(err)
	}
	sound, _ := cache.Dir.Read("state")
	noticed := func(name string, data []byte) bool {
		if err := os.WriteFile(cache.Dir.Join(name), data, 0o666); err != nil {
			t.Fatal(err)
		}
		opened := cache.Open(name)
		if opened == nil {
			return true
		}
		defer opened.Close()
		return !Guard(func() { listing(opened, "") })
	}
	for at := len(sound) - 1; at >= 0; at -= 1 + (len(sound)-at)/50 {
		flipped := slices.Clone(sound)
		flipped[at] ^= 1 << (at % 8)
		if !noticed("state", flipped) || !noticed("state", sound[:at]) {
			t.Fatalf("damage at byte %d was not noticed", at)
		}
	}
	if !noticed("another", sound) || noticed("state", sound) || (Cache{cache.Dir, "later"}).Open("state") != nil {
		t.Error("a file must open under its own name and version alone")
	}
}

func TestKeysSortByTheirNumbers(t *testing.T) {
	numbers := []int64{0, 1, 255, 256, 1e9, 1 << 62}
	for i, n := range numbers {
		if got := Last(Key('t', 7, n)); got != n || i > 0 && Key('t', numbers[i-1], 1<<62) >= Key('t', n) {
			t.Errorf("the key of %d is out of order, or reads back as %d", n, got)
		}
	}
}
