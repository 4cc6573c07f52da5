package scaffold

import (
	"fmt"
	"slices"
)

const bundleAbout = `"name":"stint",` +
	`"description":"A planner, developers, testers and reviewers that work through stint"`

// WriteBundles writes the team as a Claude Code plugin and as a Gemini CLI
// extension, in the folders claude and gemini of a directory. Installed, they
// serve every project, and add nothing to its work tree.
func WriteBundles(dir, version string) error {
	bundles := map[string][]piece{"claude": claudePlugin(version), "gemini": geminiExtension(version)}
	for folder, pieces := range bundles {
		for _, p := range pieces {
			if err := tree(dir).write(folder+"/"+p.path, state{exists: true, text: p.content}); err != nil {
				return err
			}
		}
	}
	return nil
}

// bundled returns the client with the folders that a bundle uses. The text of
// the prompts still names the project's folders.
func (c client) bundled() client {
	c.agents = "agents"
	c.skills = "skills"
	return c
}

func claudePlugin(version string) []piece {
	c := claude()
	dispatch := c.dispatch + " The team's names start with `stint:`, as in `stint:stint-developer`."
	v := vocabularyOf(c).with("/", "/stint:").with("dispatch", dispatch)
	return slices.Concat(c.bundled().renderAgents(v), c.bundled().renderSkills(v, v), []piece{
		jsonFile(".claude-plugin/plugin.json",
			`{%s,"version":%s,"author":{"name":"stint"},"license":"MIT"}`, bundleAbout, quote(version)),
		jsonFile(".claude-plugin/marketplace.json",
			`{%s,"owner":{"name":"stint"},"plugins":[{%[1]s,"source":"./"}]}`, bundleAbout),
		jsonFile(".mcp.json", `{"mcpServers":{"stint":%s}}`, mcpServer),
		jsonFile("hooks/hooks.json", `{"hooks":{"SessionStart":[%s]}}`, primeHook),
	})
}

func geminiExtension(version string) []piece {
	c := gemini()
	c.commands = func(v vocabulary) []piece { return geminiCommands("commands", v) }
	v := vocabularyOf(c).with("load", "Activate them first.")
	const condition = "What follows holds only in a project that uses stint: one where `stint prime` prints something."
	return slices.Concat(c.bundled().renderAgents(v), c.bundled().renderSkills(v, v), []piece{
		{path: c.guide, content: condition + "\n\n" + asset("guide.md")},
		jsonFile("gemini-extension.json", `{%s,"version":%s,"contextFileName":%s,"mcpServers":{"stint":%s}}`,
			bundleAbout, quote(version), quote(c.guide), geminiServer()),
		jsonFile("hooks/hooks.json", `{"hooks":{"SessionStart":[%s]}}`, geminiHook),
	})
}

func jsonFile(path, format string, args ...any) piece {
	return piece{path: path, content: jsonStyle{"\n", "  "}.format(fmt.Sprintf(format, args...), 0) + "\n"}
}
