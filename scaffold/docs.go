package scaffold

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/stint/stint/internal/lib/markdown"
	"github.com/stint/stint/internal/lib/text"
)

const (
	skillFile = "SKILL.md"
	docsDir   = "docs"
)

// A Kind is a kind of [Doc].
type Kind string

// The kinds.
const (
	Skill    Kind = "skill"
	Agent    Kind = "agent"
	Document Kind = "doc"
)

// Choices lists the values.
func (Kind) Choices() []string { return []string{"skill", "agent", "doc"} }

// A Doc is a file that tells an agent something.
type Doc struct {
	Kind Kind `json:"kind"`
	// Name is what a task's skills or docs call it.
	Name        string `json:"name"`
	Path        string `json:"path"`
	Description string `json:"description"`
}

func skillDirs() []string {
	return []string{claude().skills, sharedSkills, ".gemini/skills", ".cursor/skills", ".github/skills"}
}

// Docs lists the skills, the agents and the documents of a work tree, the
// user's own too. A name that several clients have is listed once.
func Docs(root string) (docs []Doc) {
	t := tree(root)
	for _, dir := range skillDirs() {
		docs = t.addDocs(docs, Skill, dir, "*", "/"+skillFile)
	}
	for _, target := range Targets() {
		c := target.client()
		docs = t.addDocs(docs, Agent, c.agents, "*", c.agentSuffix)
	}
	return t.addDocs(docs, Document, docsDir, "**/*.{md,MD,markdown,mdx,rst,adoc,txt}", "")
}

// addDocs adds the files in a directory whose names match a pattern and then a suffix.
func (t tree) addDocs(docs []Doc, kind Kind, dir, pattern, suffix string) []Doc {
	options := []doublestar.GlobOption{doublestar.WithFilesOnly()}
	if kind == Document {
		options = append(options, doublestar.WithNoFollow()) // a link could lead round in a circle
	}
	matches, _ := doublestar.Glob(os.DirFS(t.abs(dir)), pattern+suffix, options...)
	slices.Sort(matches)
	earlier := docs
	for _, match := range matches {
		name := strings.TrimSuffix(match, suffix)
		if !slices.ContainsFunc(earlier, func(d Doc) bool { return d.Kind == kind && d.Name == name }) {
			doc, _ := t.first(kind, name, dir+"/"+match)
			docs = append(docs, doc)
		}
	}
	return docs
}

// FindSkill looks for a skill that a task names.
func FindSkill(root, name string) (doc Doc, found bool) {
	var paths []string
	for _, dir := range skillDirs() {
		paths = append(paths, path.Join(dir, name, skillFile))
	}
	return tree(root).first(Skill, name, paths...)
}

// FindDocument looks for a document that a task names, under docs and then from the root.
func FindDocument(root, name string) (doc Doc, found bool) {
	paths := []string{path.Join(docsDir, name), path.Join(docsDir, name+".md"), path.Clean(name)}
	return tree(root).first(Document, name, paths...)
}

func (t tree) first(kind Kind, name string, paths ...string) (doc Doc, found bool) {
	for _, p := range paths {
		if info, err := os.Stat(t.abs(p)); err == nil && info.Mode().IsRegular() && filepath.IsLocal(name) {
			return Doc{Kind: kind, Name: name, Path: p, Description: t.describe(p)}, true
		}
	}
	return Doc{Kind: kind, Name: name}, false
}

// describe returns the description in a file's header, or else its first
// heading. A file that cannot be read has none, and is listed all the same.
func (t tree) describe(name string) string {
	const largest = 4 << 20
	ext := strings.ToLower(path.Ext(name))
	if !slices.Contains([]string{".md", ".markdown", ".mdx", ".toml"}, ext) {
		return ""
	}
	f, err := os.Open(t.abs(name))
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := text.Read(f, largest)
	var header struct{ Description, Title string }
	if ext == ".toml" {
		_ = toml.Unmarshal(data, &header)
		return summary(header.Description)
	}
	front, body := markdown.FrontMatter(string(data))
	_ = yaml.Unmarshal([]byte(front), &header)
	return summary(cmp.Or(header.Description, header.Title, firstHeading(body)))
}

func summary(description string) string { return text.Cut(text.Line(description), 300) }

func firstHeading(body string) string {
	for line := range strings.Lines(body) {
		marks, heading, _ := strings.Cut(line, " ")
		if marks != "" && strings.Trim(marks, "#") == "" {
			return heading
		}
	}
	return ""
}
