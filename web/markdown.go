package web

import (
	"encoding/json"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/stint/stint/internal/jsonx"
)

// A markdown renders what users wrote. HTML in it stays text, an image becomes
// a link, and a link leads only to the web or to mail.
//
// It uses none of goldmark's extensions: importing them slows the start of every command.
type markdown struct {
	parser   parser.Parser
	renderer renderer.Renderer
}

func newMarkdown() markdown {
	return markdown{
		parser.NewParser(
			parser.WithBlockParsers(except(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
			parser.WithInlineParsers(except(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
			parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(), util.Prioritized(tables{}, 200))...),
		),
		renderer.NewRenderer(renderer.WithNodeRenderers(
			util.Prioritized(html.NewRenderer(html.WithHardWraps()), 1000), util.Prioritized(safeLinks{}, 1), util.Prioritized(tables{}, 1),
		)),
	}
}

func except(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return reflect.TypeOf(p.Value) == reflect.TypeOf(unwanted) })
}

func (m markdown) render(source string) string {
	var out strings.Builder
	raw := []byte(source)
	_ = m.renderer.Render(&out, raw, m.parser.Parse(text.NewReader(raw))) // a Builder takes every write
	return out.String()
}

// annotate returns data with a NAME_html beside each field that holds prose.
func (m markdown) annotate(data any) (tree any, _ error) {
	encoded, err := jsonx.Marshal(data)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(encoded, &tree)
	m.addHTML(tree)
	return tree, err
}

func (m markdown) addHTML(tree any) {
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

// safeLinks renders links and images. One that leads anywhere else is text, with its target as a tooltip.
type safeLinks struct{}

func (safeLinks) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	for _, kind := range []ast.NodeKind{ast.KindLink, ast.KindImage, ast.KindAutoLink} {
		r.Register(kind, renderLink)
	}
}

func renderLink(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	target, label := linkOf(node, source)
	href := string(util.URLEscape(target, true))
	parsed, err := url.Parse(href)
	tag, attributes := "span", `title="`
	if err == nil && slices.Contains([]string{"http", "https", "mailto"}, parsed.Scheme) {
		tag, attributes = "a", `rel="noreferrer" target="_blank" href="`
	}
	markup := "</" + tag + ">"
	if entering {
		markup = "<" + tag + " " + attributes + escape(href) + `">` + escape(label)
	}
	_, err = w.WriteString(markup)
	return ast.WalkContinue, err
}

// linkOf returns a label only for a link whose children do not give one.
func linkOf(node ast.Node, source []byte) (target []byte, label string) {
	switch link := node.(type) {
	case *ast.Link:
		target = link.Destination
	case *ast.Image:
		target = link.Destination
	case *ast.AutoLink:
		if target = link.URL(source); link.AutoLinkType == ast.AutoLinkEmail {
			return append([]byte("mailto:"), target...), string(target)
		}
	}
	if !node.HasChildren() {
		label = string(target)
	}
	return target, label
}

func escape(s string) string { return string(util.EscapeHTML([]byte(s))) }
