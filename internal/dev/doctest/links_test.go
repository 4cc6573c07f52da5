package doctest_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/yuin/goldmark/v2/ast"

	"github.com/stint/stint/internal/dev/doctest"
)

func TestEveryLinkResolves(t *testing.T) {
	pages, err := doublestar.FilepathGlob("../../../{*.md,docs/**/*.md}")
	if err != nil || len(pages) == 0 {
		t.Fatal("found no page:", err)
	}
	for _, page := range pages {
		for _, link := range relativeLinks(read(t, page)) {
			file, anchor, _ := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %s leads to no file", page, link)
			} else if anchor != "" && !slices.Contains(anchors(read(t, target)), anchor) {
				t.Errorf("%s: %s leads to no heading", page, link)
			}
		}
	}
}

func relativeLinks(source []byte) (links []string) {
	for node := range doctest.Nodes(source) {
		switch node := node.(type) {
		case *ast.Link:
			links = append(links, node.Destination.Value(source))
		case *ast.Image:
			links = append(links, node.Destination.Value(source))
		}
	}
	return slices.DeleteFunc(links, func(link string) bool { return strings.Contains(link, ":") })
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(source []byte) (names []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for node := range doctest.Nodes(source) {
		if heading, ok := node.(*ast.Heading); ok {
			line, _, _ := strings.Cut(string(source[heading.Pos():]), "\n")
			words := strings.TrimSpace(punctuation.ReplaceAllString(line, ""))
			names = append(names, strings.ToLower(strings.ReplaceAll(words, " ", "-")))
		}
	}
	return names
}
