package cli

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// A collector is a flag that only keeps what it is given. The table reads it.
type collector struct {
	args       command.Args
	name, kind string
}

func (c *collector) String() string { return "" }
func (c *collector) Type() string   { return c.kind }

func (c *collector) Set(value string) error {
	c.args[c.name] = append(c.args[c.name], value)
	return nil
}

// declare adds flags whose values go into args.
func declare(flags *pflag.FlagSet, params []command.Param, args command.Args) {
	flags.SortFlags = false
	for _, p := range params {
		if !p.Flag {
			continue
		}
		flag := flags.VarPF(&collector{args, p.Name, p.Kind()}, p.Name, p.Short, p.Description())
		if p.Type == command.Boolean {
			flag.NoOptDefVal = "true"
		}
		if p.HasFile {
			name := p.Name + command.FileSuffix
			help := "read --" + p.Name + " from a file, or from standard input for -"
			flags.Var(&collector{args, name, "path"}, name, help)
		}
	}
}

func newFlagSet() *pflag.FlagSet {
	flags := pflag.NewFlagSet("stint", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Usage = func() {}
	// A field's name works as its flag: --acceptance_check.
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	return flags
}

// parse sorts a command's arguments into its own and the global ones.
func parse(cmd *command.Command, argv []string) (args, globals command.Args, err error) {
	args, globals = command.Args{}, command.Args{}
	params := cmd.Params()
	flags := newFlagSet()
	declare(flags, params, args)
	declare(flags, command.GlobalParams(), globals)
	argv, synonymErr := respell(cmd, params, argv)
	err = flags.Parse(argv)
	if synonymErr != nil {
		return nil, globals, synonymErr
	}
	if err != nil {
		return nil, globals, explain(flags, err)
	}
	positional := flags.Args()
	if dash := flags.ArgsLenAtDash(); dash >= 0 {
		literal, err := parseAfterDash(params, args, positional[dash:])
		if err != nil {
			return nil, globals, err
		}
		positional = append(positional[:dash:dash], literal...)
	}
	return args, globals, place(params, args, positional)
}

// parseAfterDash reads what follows "--". There are no global flags there. The
// command's own flags still count, and all else is positional.
func parseAfterDash(params []command.Param, args command.Args, rest []string) (positional []string, err error) {
	own := newFlagSet()
	declare(own, params, args)
	for len(rest) > 0 {
		name, _, inline := strings.Cut(rest[0], "=")
		taken := 1
		if flag := own.Lookup(strings.TrimPrefix(name, "--")); flag == nil || !strings.HasPrefix(name, "--") {
			positional = append(positional, rest[0])
		} else {
			if !inline && flag.NoOptDefVal == "" {
				taken = min(2, len(rest))
			}
			if err := own.Parse(rest[:taken]); err != nil {
				return nil, explain(own, err)
			}
		}
		rest = rest[taken:]
	}
	return positional, nil
}

// place gives positional arguments to their parameters. It passes over one that was given as a flag,
// and over an optional task where the argument is a sentence: note add "times are in UTC" --kind decision.
func place(params []command.Param, args command.Args, positional []string) error {
	advice := ""
	for _, p := range params {
		if !p.Positional || len(positional) == 0 {
			continue
		}
		isSentence := strings.Contains(strings.TrimSpace(positional[0]), " ")
		if !p.List && (args[p.Name] != nil || p.Names == command.TaskSubject && !p.Required && isSentence) {
			continue
		}
		taken := 1
		if p.List {
			taken = len(positional)
		}
		args[p.Name] = append(args[p.Name], positional[:taken]...)
		positional = positional[taken:]
		if p.Name == "title" || p.Name == "body" {
			advice = "; put quotes around a " + p.Name + " of several words"
		}
	}
	if len(positional) > 0 {
		return record.Usage.Errorf("unexpected argument %q%s", text.Cut(gitstore.WithoutPassword(positional[0]), 80), advice)
	}
	return nil
}

func explain(flags *pflag.FlagSet, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return record.Usage.Errorf("%w", err)
	}
	if unknown.GetSpecifiedShortnames() != "" {
		return record.Usage.Errorf("%w; put -- before a value that starts with a dash", err)
	}
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	given := unknown.GetSpecifiedName()
	if meant := insteadOf(given); meant != "" {
		return record.Usage.Errorf("%w; write %s", err, meant)
	}
	if nearest := text.Nearest(given, names); text.Resembles(given, nearest) {
		return record.Usage.Errorf("%w; the nearest is --%s", err, nearest)
	}
	return record.Usage.Errorf("%w; the flags are %s", err, record.List(names))
}

// formatIn finds --format among arguments that name no command.
func formatIn(argv []string) command.Format {
	flags := newFlagSet()
	flags.ParseErrorsAllowlist.UnknownFlags = true
	format := flags.String("format", "", "")
	_ = flags.Parse(argv) // whatever is malformed is reported by the help tree
	return command.Format(record.Normalize(*format))
}
