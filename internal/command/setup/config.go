package setup

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// ConfigCommands declares config get and config set.
func ConfigCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Path: "config get", Effect: command.Read, Summary: "Show a setting", Help: settingsHelp(),
			Example: "stint config get verify-template",
		}, getSetting),
		command.Define(command.Spec{
			Path:    "config set",
			Effect:  command.Write,
			Summary: "Change a setting",
			Help:    "An empty value restores the default. `stint config get --help` lists the settings.",
			Example: "stint config set verify-template \"ruff check {scope} && pytest\"\n" +
				"stint config set gates \"lint:make lint\" \"test:make test\"",
		}, setSetting),
	}
}

// A setting is one key of the config commands.
type setting struct {
	key, help string
	// list is set if it takes several values.
	list bool
	get  func(*command.Call) ([]string, error)
	set  func(c *command.Call, values []string) error
}

func settings() []setting { return slices.Concat(projectSettings(), quickSettings(), cloneSettings()) }

func settingsHelp() string {
	parts := []string{"The settings:\n"}
	for _, s := range settings() {
		parts = append(parts, "\n- `", s.key, "`: ", s.help)
	}
	return strings.Join(parts, "")
}

func projectSettings() []setting {
	return []setting{
		projectSetting(
			setting{key: "verify-template", help: "the check of a task that has none; {scope} stands for its scope"},
			func(p *record.Project) []string { return []string{p.VerifyTemplate} },
			func(tx *workflow.Tx, values []string) error { return tx.SetVerifyTemplate(values[0]) },
		),
		projectSetting(setting{key: "gates", list: true, help: "the checks of the whole project, each KIND:SPEC"},
			func(p *record.Project) (values []string) {
				for _, g := range p.Gates {
					values = append(values, g.String())
				}
				return values
			},
			func(tx *workflow.Tx, values []string) error {
				gates := make([]record.Gate, len(values))
				for i, value := range values {
					if err := gates[i].UnmarshalFlag(value); err != nil {
						return err
					}
				}
				return tx.SetProjectGates(gates)
			}),
		projectSetting(
			setting{key: "sign-commits", help: "true, to have every clone sign the store's commits with its git key; or false"},
			func(p *record.Project) []string { return []string{strconv.FormatBool(p.SignCommits)} },
			func(tx *workflow.Tx, values []string) error {
				sign, err := parseSwitch("sign-commits", values[0])
				if err != nil {
					return err
				}
				return tx.SetSignCommits(sign)
			}),
	}
}

// projectSetting completes a setting that the store keeps, and all clones share.
func projectSetting(s setting, get func(*record.Project) []string, set func(*workflow.Tx, []string) error) setting {
	s.get = func(c *command.Call) ([]string, error) {
		project, err := command.View(c, (*workflow.View).Project)
		if err != nil {
			return nil, err
		}
		return get(project), nil
	}
	s.set = func(c *command.Call, values []string) error {
		_, err := command.Update(c, func(tx *workflow.Tx) (command.NoInput, error) {
			return command.NoInput{}, set(tx, values)
		})
		return err
	}
	return s
}

// parseSwitch reads the value of a setting that is false by default.
func parseSwitch(key, value string) (bool, error) {
	value = record.Normalize(value)
	if !slices.Contains([]string{"true", "false", ""}, value) {
		return false, record.Invalid.Errorf("%s must be true or false, not %.80q", key, value)
	}
	return value == "true", nil
}

func findSetting(key string) (setting, error) {
	var keys []string
	for _, s := range settings() {
		if s.key == key {
			return s, nil
		}
		keys = append(keys, s.key)
	}
	return setting{}, record.Invalid.Errorf("there is no setting %q; there are %s", key, record.List(keys)).
		WithRemedy(remedy.ShowSetting(text.Nearest(key, keys)))
}

type settingKey struct {
	Key string `in:"key,arg,required" help:"the setting"`
}

type settingInput struct {
	settingKey
	Values []string `in:"value,arg,required,whole" help:"its new value; a list takes several"`
}

type settingValue struct {
	Key string `json:"key"`
	// Value is a string, or a list of strings.
	Value any `json:"value"`
}

func getSetting(c *command.Call, in *settingKey) (settingValue, error) {
	s, err := findSetting(in.Key)
	if err != nil {
		return settingValue{}, err
	}
	values, err := s.get(c)
	if s.list || err != nil {
		return settingValue{s.key, values}, err
	}
	return settingValue{s.key, values[0]}, nil
}

func setSetting(c *command.Call, in *settingInput) (settingValue, error) {
	s, err := findSetting(in.Key)
	switch {
	case err != nil:
		return settingValue{}, err
	case !s.list && len(in.Values) > 1:
		return settingValue{}, record.Usage.Errorf("%s takes one value, not %d; put it in quotes", s.key, len(in.Values))
	case !s.list && len(in.Values) == 0:
		in.Values = []string{""}
	}
	if err := s.set(c, in.Values); err != nil {
		return settingValue{}, err
	}
	return getSetting(c, &in.settingKey)
}
