package web

import (
	"encoding/json"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/markdown"
)

// A formatter renders the Markdown that users wrote. HTML in it stays text, an
// image becomes a link, and a link leads only to the web or to mail.
type formatter struct {
	parser   parser.Parser
	renderer html.Renderer
}

func newFormatter() formatter {
	link := html.NodeRendererFunc(renderLink)
	return formatter{
		markdown.NewParser(
			parser.WithInlineParsers(
				util.Prioritized(parser.NewCodeSpanParser(), 100),
				util.Prioritized(parser.NewLinkParser(), 200),
				util.Prioritized(parser.NewAutoLinkParser(), 300),
				util.Prioritized(parser.NewEmphasisParser(), 500),
				util.Prioritized[parser.InlineParser](strikes{}, 600),
			),
			parser.WithParagraphTransformers(
				util.Prioritized(parser.LinkReferenceParagraphTransformer, 100),
				util.Prioritized[parser.ParagraphTransformer](tables{}, 200),
			),
			parser.WithASTTransformers(util.Prioritized[parser.ASTTransformer](cellPipes{}, 100)),
		),
		html.New(
			html.WithHardWraps(),
			html.WithExtensions(extension.NewTableHTMLRenderer(), extension.NewStrikethroughHTMLRenderer()),
			html.WithNodeRenderers(map[ast.NodeKind]html.NodeRenderer{
				ast.KindLink: link, ast.KindImage: link, ast.KindAutoLink: link,
			}),
		),
	}
}

// render leaves as plain text what would take too long: the parser's time grows with
// the square of the brackets, and each use of a link definition repeats its target.
func (m formatter) render(source string) string {
	const mostBrackets, mostGrowth = 20_000, 32
	raw := []byte(source)
	out := boundedText{most: 1<<16 + mostGrowth*len(source)}
	if strings.Count(source, "[") > mostBrackets || m.renderer.Render(&out, raw, m.parser.Parse(raw)) != nil {
		return "<pre>" + string(util.EscapeHTML(raw)) + "</pre>"
	}
	return string(out.text)
}

// A boundedText is a writer that fails once it is full.
type boundedText struct {
	text []byte
	most int
}

func (b *boundedText) Write(data []byte) (int, error) {
	if len(b.text)+len(data) > b.most {
		return 0, io.ErrShortWrite
	}
	b.text = append(b.text, data...)
	return len(data), nil
}

// annotate returns data with a NAME_html beside each field that holds prose.
func (m formatter) annotate(data any) (tree any, _ error) {
	encoded, err := jsonx.Marshal(data)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(encoded, &tree)
	m.addHTML(tree)
	return tree, err
}

func (m formatter) addHTML(tree any) {
	switch node := tree.(type) {
	case []any:
		for _, item := range node {
			m.addHTML(item)
		}
	case map[string]any:
		for _, member := range node {
			m.addHTML(member)
		}
		for _, name := range []string{"description", "acceptance", "body", "resolution"} {
			if prose, _ := node[name].(string); prose != "" {
				node[name+"_html"] = m.render(prose)
			}
		}
	}
}

// renderLink renders a link or an image. One that leads anywhere else is text, with its target as a tooltip.
func renderLink(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	target, label := linkOf(node, source)
	href := string(util.URLEscape([]byte(target))) // for an attribute, too
	parsed, err := url.Parse(href)
	tag, attributes := "span", `title="`
	if err == nil && slices.Contains([]string{"http", "https", "mailto"}, parsed.Scheme) {
		tag, attributes = "a", `rel="noreferrer" target="_blank" href="`
	}
	markup := "</" + tag + ">"
	if entering {
		markup = "<" + tag + " " + attributes + href + `">` + string(util.EscapeHTML([]byte(label)))
	}
	_, err = io.WriteString(w, markup)
	return ast.WalkContinue, err
}

// linkOf returns a label only for a link whose children do not give one.
func linkOf(node ast.Node, source []byte) (target, label string) {
	switch link := node.(type) {
	case *ast.Link:
		target = link.Destination.Value(source)
	case *ast.Image:
		target = link.Destination.Value(source)
	case *ast.AutoLink:
		return link.Destination.Value(source), link.Label.Value(source)
	}
	first, isText := node.FirstChild().(*ast.Text)
	onlyEmptyText := isText && first == node.LastChild() && first.Value.Value(source) == ""
	if !node.HasChildren() || onlyEmptyText {
		label = target
	}
	return target, label
}
