package web

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMarkdown(t *testing.T) {
	const link = `<a rel="noreferrer" target="_blank" href=`
	for source, want := range map[string]string{
		"**a** `<b>`\nc":                      "<p><strong>a</strong> <code>&lt;b&gt;</code><br>c</p>",
		"a Vec<T> and <id>":                   "<p>a Vec&lt;T&gt; and &lt;id&gt;</p>",
		"<script>alert(1)</script>":           "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"[a](https://example.com/?b=1&c=2)":   "<p>" + link + `"https://example.com/?b=1&amp;c=2">a</a></p>`,
		"<me@example.com>":                    "<p>" + link + `"mailto:me@example.com">me@example.com</a></p>`,
		"![chart](https://example.com/c.png)": "<p>" + link + `"https://example.com/c.png">chart</a></p>`,
		"[a](docs/a.md)":                      `<p><span title="docs/a.md">a</span></p>`,
		"[a](JavaScript:go)":                  `<p><span title="JavaScript:go">a</span></p>`,
		"[a](javascript&colon;go)":            `<p><span title="javascript:go">a</span></p>`,
		"<javascript:go>":                     `<p><span title="javascript:go">javascript:go</span></p>`,
		"x\n| a | b |\n|--|:-:|\n| *1* | |":   "<p>x</p><table><thead><tr><th>a</th><th>b</th></tr></thead><tbody><tr><td><em>1</em></td><td></td></tr></tbody></table>",
		"a | b\r\n--|--\r\n1 \\| 2 | 3\r\n":   "<table><thead><tr><th>a</th><th>b</th></tr></thead><tbody><tr><td>1 | 2</td><td>3</td></tr></tbody></table>",
	} {
		equal(t, source, strings.ReplaceAll(newFormatter().render(source), "\n", ""), want)
	}
}

func TestMarkdownMakesOnlyKnownMarkup(t *testing.T) {
	known := regexp.MustCompile(`</?(p|br|hr|h\d|em|strong|code|pre|ul|ol|li|blockquote|table|thead|tbody|tr|th|td|a|span)>|<ol start="\d+">|<code class="[^"<]*">|` +
		`<span title="[^"<]*">|<a rel="noreferrer" target="_blank" href="(https?|mailto):[^"<]*">`)
	pieces := rapid.SampledFrom(strings.Split("\n,\n\n,\t, ,|,|-|\n,- ,> ,[,],(,),![a](,]: ,<,>,\",`,```,*,\\,&,&#58;,<img src=x>,<!--,javascript:,data:,https://a,a", ","))
	m := newFormatter()
	rapid.Check(t, func(t *rapid.T) {
		html := m.render(strings.Join(rapid.SliceOfN(pieces, 10, 60).Draw(t, "source"), ""))
		if strings.Contains(known.ReplaceAllString(html, ""), "<") {
			t.Fatal(html)
		}
	})
}
