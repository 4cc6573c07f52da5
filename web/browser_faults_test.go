package web

import (
	"strings"
	"testing"
)

// Every other browser test relies on this, to fail when its page does.
func TestATabReportsItsPagesFaults(t *testing.T) {
	alsoInFirefox(t, TestATabReportsItsPagesFaults)
	b := openTab(t).on(newProject(t).serve(), "")
	b.eval(`addEventListener('securitypolicyviolation', () => setTimeout(() => { window.thrown = true; throw new Error('on purpose'); }));
		document.body.setAttribute('style', 'color: red')`)
	b.await("window.thrown", "true")
	b.reload() // by when the news of both has arrived
	faults := b.driver.Close()
	equal(t, "the number of faults", len(faults), 2)
	for _, want := range []string{"on purpose", "style-src"} {
		equal(t, "a fault with "+want, strings.Contains(strings.Join(faults, "\n"), want), true)
	}
}
