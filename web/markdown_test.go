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
		"~~a *b*~~ HEAD~2..HEAD~1 ~~~c~~~":    "<p><del>a <em>b</em></del> HEAD~2..HEAD~1 ~~~c~~~</p>",
		"a Vec<T> and <id>":                   "<p>a Vec&lt;T&gt; and &lt;id&gt;</p>",
		"<script>alert(1)</script>":           "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"[a](https://example.com/?b=1&c=2)":   "<p>" + link + `"https://example.com/?b=1&amp;c=2">a</a></p>`,
		"<me@example.com>":                    "<p>" + link + `"mailto:me@example.com">me@example.com</a></p>`,
		"![chart](https://example.com/c.png)": "<p>" + link + `"https://example.com/c.png">chart</a></p>`,
		"![](https://example.com/c.png)":      "<p>" + link + `"https://example.com/c.png">https://example.com/c.png</a></p>`,
		"a|b\n-|-\n1|2|3\n4":                  "<table><thead><tr><th>a</th><th>b</th></tr></thead><tbody><tr><td>1</td><td>2</td><td>3</td></tr><tr><td>4</td></tr></tbody></table>",
		"`a \\| b` \\|\\| *c*\n|-":            "<table><thead><tr><th><code>a | b</code> || <em>c</em></th></tr></thead><tbody></tbody></table>",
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

func TestMarkdownThatWouldSwellStaysText(t *testing.T) {
	for name, source := range map[string]string{
		"open brackets":     "<" + strings.Repeat("![[]()", 100_000),
		"a repeated target": "[a]: https://" + strings.Repeat("b", 50_000) + "\n\n<" + strings.Repeat("[a] ", 10_000),
	} {
		equal(t, name, newFormatter().render(source) == "<pre>"+strings.Replace(source, "<", "&lt;", 1)+"</pre>", true)
	}
	wide := "a\n" + strings.Repeat("|-", 1000) + "\n" + strings.Repeat("b\n", 1000)
	equal(t, "the cells under a wide rule", strings.Count(newFormatter().render(wide), "<td>"), 1000)
}

func TestMarkdownMakesOnlyKnownMarkup(t *testing.T) {
	known := regexp.MustCompile(`</?(p|br|hr|h\d|em|del|strong|code|pre|ul|ol|li|blockquote|table|thead|tbody|tr|th|td|a|span)>|<ol start="\d+">|<code class="[^"<]*">|` +
		`<span title="[^"<]*">|<a rel="noreferrer" target="_blank" href="(https?|mailto):[^"<]*">`)
	pieces := rapid.SampledFrom(strings.Split("\n,\n\n,\t, ,|,|-|\n,- ,> ,[,],(,),![a](,]: ,<,>,\",`,```,*,~~,\\,&,&#58;,<img src=x>,<!--,javascript:,data:,https://a,a", ","))
	m := newFormatter()
	rapid.Check(t, func(t *rapid.T) {
		html := m.render(strings.Join(rapid.SliceOfN(pieces, 10, 60).Draw(t, "source"), ""))
		if strings.Contains(known.ReplaceAllString(html, ""), "<") {
			t.Fatal(html)
		}
	})
}
