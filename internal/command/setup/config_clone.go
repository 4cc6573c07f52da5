package setup

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
)

func cloneSettings() []setting {
	return []setting{
		cloneSetting("sync", "live, to publish each write and keep reads fresh, or manual, to use it only in `stint sync`",
			func(s record.CloneSettings) string { return string(cmp.Or(s.Mode, record.Live)) },
			func(_ *command.Call, s *record.CloneSettings, value string) error {
				s.Mode = record.Normalize(record.SyncMode(value))
				return nil
			}),
		cloneSetting("sync-remote", "the git remote or URL that holds the store; the default is where git would push",
			func(s record.CloneSettings) string { return gitstore.WithoutPassword(s.Remote) },
			func(c *command.Call, s *record.CloneSettings, value string) error {
				tracker, err := c.LocalTracker()
				if err != nil {
					return err
				}
				remote, err := replica.FindRemote(tracker, c.Dir, value)
				s.ChooseRemote(remote)
				return err
			}),
		cloneSetting("sync-ref", "the branch that holds the store there, for a host that allows no other refs",
			func(s record.CloneSettings) string { return cmp.Or(s.Ref, gitstore.Ref) },
			func(_ *command.Call, s *record.CloneSettings, value string) error {
				s.Ref = strings.TrimSpace(value)
				if s.Ref != "" && !strings.HasPrefix(s.Ref, "refs/") {
					s.Ref = "refs/heads/" + s.Ref
				}
				return nil
			}),
		cloneSetting(
			"share-work",
			"true, to publish each hand-off beside the store, with the unpushed commits that it is made on; or false",
			func(s record.CloneSettings) string { return strconv.FormatBool(s.ShareWork) },
			setShareWork,
		),
		cloneSetting("trust", "all, to run commands from other clones unasked, as in CI; or ask", showTrust, setTrust),
		forgeSetting(),
		commentsSetting(),
	}
}

func setShareWork(_ *command.Call, s *record.CloneSettings, value string) (err error) {
	s.ShareWork, err = parseSwitch("share-work", value)
	return err
}

func showTrust(s record.CloneSettings) string {
	if s.TrustAll {
		return "all"
	}
	return "ask"
}

func setTrust(_ *command.Call, s *record.CloneSettings, value string) error {
	value = record.Normalize(value)
	if !slices.Contains([]string{"all", "ask", ""}, value) {
		return record.Invalid.Errorf("trust must be all or ask, not %.80q", value)
	}
	s.TrustAll = value == "all"
	return nil
}

// cloneSetting is a setting that is never synced, and needs no store.
func cloneSetting(
	key, help string, get func(record.CloneSettings) string, set func(*command.Call, *record.CloneSettings, string) error,
) setting {
	return setting{
		key: key, help: help + " (this clone only)",
		get: func(c *command.Call) ([]string, error) {
			tracker, err := c.LocalTracker()
			if err != nil {
				return nil, err
			}
			s, err := tracker.CloneSettings()
			return []string{get(s)}, err
		},
		set: func(c *command.Call, values []string) error {
			tracker, err := c.LocalTracker()
			if err != nil {
				return err
			}
			return tracker.Configure(func(s *record.CloneSettings) error { return set(c, s, values[0]) })
		},
	}
}
