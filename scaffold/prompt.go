package scaffold

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/stint/stint/internal/lib/markdown"
	"github.com/stint/stint/internal/render/role"
)

//go:embed assets
var assets embed.FS

// asset returns an embedded file, the same whatever line endings it was built from.
func asset(name string) string {
	data, err := assets.ReadFile("assets/" + name)
	if err != nil {
		panic(err)
	}
	return unixLines(string(data))
}

// A prompt is an agent, a skill or a touchpoint.
type prompt struct {
	Name        string   `yaml:"name"`
	Description string   `yaml:"description"`
	Hint        string   `yaml:"hint"`   // what a touchpoint takes
	Skills      []string `yaml:"skills"` // what an agent works from
	Edits       bool     `yaml:"edits"`  // whether an agent writes files
	body        string
}

// prompts returns the prompts of one folder, with their placeholders filled in.
func (v vocabulary) prompts(folder string) (prompts []prompt) {
	replacements := []string{"{{errors}}", strings.TrimSpace(asset("errors.md"))}
	for _, r := range role.All() {
		replacements = append(replacements, "{{"+string(r)+"}}", role.Text(r))
	}
	for name, words := range v {
		placeholder := "{{" + name + "}}"
		if words == "" && name != "/" {
			replacements = append(replacements, " "+placeholder, "")
		} else {
			replacements = append(replacements, placeholder, words)
		}
	}
	fill := strings.NewReplacer(replacements...)
	files, _ := fs.ReadDir(assets, "assets/"+folder)
	for _, file := range files {
		var p prompt
		header, body := markdown.FrontMatter(asset(path.Join(folder, file.Name())))
		if err := yaml.Unmarshal([]byte(header), &p); err != nil {
			panic(fmt.Errorf("%s: %w", file.Name(), err))
		}
		p.Name = strings.TrimSuffix(file.Name(), ".md")
		p.body = fill.Replace(body)
		prompts = append(prompts, p)
	}
	return prompts
}

// markdown returns the prompt under a header with its name, its description and more lines.
func (p prompt) markdown(more ...string) string {
	header := append([]string{"name: " + p.Name, "description: " + quote(p.Description)}, more...)
	return "---\n" + strings.Join(header, "\n") + "\n---\n\n" + p.body
}

// toml returns the prompt's description, and its body under a key.
func (p prompt) toml(key string) string {
	return fmt.Sprintf("description = %s\n%s = '''\n%s'''\n", quote(p.Description), key, p.body)
}

// quote writes one line of our own text as a string of YAML, TOML, JSON or Starlark.
func quote(line string) string { return strconv.Quote(line) }

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
