package browser

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// A Browser is Chromium or Firefox, started headless with an empty profile.
type Browser interface {
	NewTab(ctx context.Context) (Tab, error)
	Stop()
}

// A Tab is what a test can do alike in either browser.
type Tab interface {
	// Navigate and Reload return once the page has loaded.
	Navigate(ctx context.Context, url string) error
	Reload(ctx context.Context) error
	// BeforeLoad has each later page run a script before its own.
	BeforeLoad(ctx context.Context, script string) error
	// Evaluate runs a script whose value is a string.
	Evaluate(ctx context.Context, script string) (string, error)
	// Press presses a key as a user would. Keys without a character are those of chromedp's package kb.
	Press(ctx context.Context, key rune) error
	Resize(ctx context.Context, width, height int) error
	// Screenshot returns the viewport as a PNG.
	Screenshot(ctx context.Context) ([]byte, error)
	// Close returns what the pages' scripts have thrown, and their breaches of the content policy.
	Close() (faults []string)
}

// A faultSet collects a tab's faults, from any goroutine.
type faultSet struct {
	mutex sync.Mutex
	seen  map[string]bool
}

func (s *faultSet) add(fault string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	s.seen[fault] = true
}

func (s *faultSet) list() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Sorted(maps.Keys(s.seen))
}
