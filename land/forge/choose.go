package forge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/stint/stint/workflow/record"
)

// Open returns the forge at an address. setting is PROGRAM or PROGRAM:HOST. Without one, the program is the
// usual one for the host, or else the one that is logged in there.
func Open(ctx context.Context, at Address, setting string) (Forge, error) {
	name, host, _ := strings.Cut(setting, ":")
	if host != "" {
		at.Host, at.Port, _ = strings.Cut(host, ":")
	}
	sshOn443 := map[string]string{"ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com"}
	at.Host = cmp.Or(sshOn443[at.Host], at.Host)
	name = cmp.Or(name, map[string]string{"github.com": "gh", "gitlab.com": "glab"}[at.Host])
	if name == "" || name == "tea" {
		login, err := teaLogin(ctx, at)
		if err == nil {
			return gitea{newHub(teaAPI(login), at.Path, "limit")}, nil
		}
		if name == "tea" {
			return nil, record.Unavailable.Errorf("%w", err).WithHint("tea login add")
		}
	}
	switch {
	case name == "gh", name == "" && loggedIn(ctx, "gh", at.Host):
		return github{newHub(jsonAPI("gh", at.Host), at.Path, "per_page")}, nil
	case name == "glab", name == "" && loggedIn(ctx, "glab", at.Host):
		return gitlab{jsonAPI("glab", at.Host), at.Path}, nil
	}
	return nil, record.Unavailable.Errorf("none of gh, glab and tea is installed and logged in to %s", at.Host).
		WithHint("gh auth login, glab auth login or tea login add; or stint config set forge PROGRAM:HOST")
}

func loggedIn(ctx context.Context, program, host string) bool {
	_, err := call{program: program, args: []string{"auth", "status", "--hostname=" + host}}.run(ctx)
	return err == nil
}

// teaLogin returns the name of tea's login at a host, the default one if there are several.
func teaLogin(ctx context.Context, at Address) (name string, _ error) {
	out, err := call{program: "tea", args: []string{"logins", "list", "--output=json"}}.run(ctx)
	if err != nil {
		return "", err
	}
	var logins []struct {
		Name    string `json:"name"`
		URL     string `json:"url"`
		SSHHost string `json:"ssh_host"`
		Default string `json:"default"`
	}
	if err := json.Unmarshal(out.stdout, &logins); err != nil {
		return "", fmt.Errorf("tea's logins cannot be read: %w", err)
	}
	for _, login := range logins {
		u, err := url.Parse(login.URL)
		if err != nil || at.Port != "" && u.Port() != at.Port {
			continue
		}
		there := strings.EqualFold(u.Hostname(), at.Host) || strings.EqualFold(login.SSHHost, at.Host)
		if there && (name == "" || login.Default == "true") {
			name = login.Name
		}
	}
	if name == "" {
		return "", fmt.Errorf("tea has no login for %s", at.Host)
	}
	return name, nil
}
