package markdown

import "testing"

func TestFrontMatter(t *testing.T) {
	for _, c := range []struct{ text, header, body string }{
		{"---\na: 1\n---\nText\n---\n", "---\na: 1\n", "Text\n---\n"},
		{"\r\n--- \r\na: 1\r\n---", "\r\n--- \r\na: 1\r\n", ""},
		{"---\na: |\n  ---\n---b: 1\n---\n", "---\na: |\n  ---\n---b: 1\n", ""},
		{"---\nnever closed\n", "", "---\nnever closed\n"},
		{"Text\n---\na\n---\n", "", "Text\n---\na\n---\n"},
	} {
		if header, body := FrontMatter(c.text); header != c.header || body != c.body {
			t.Errorf("%q gave %q and %q", c.text, header, body)
		}
	}
}
