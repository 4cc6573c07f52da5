package gitstore

// A plain "git fetch" offers the remote the commits of every ref, newest first, until it
// meets one that the remote has. So it would list all of the store's before the user's own.
// No ref that "git gc" respects is left out, but git can be told to take growing strides.
const (
	negotiationKey = "fetch.negotiationalgorithm"
	// negotiationFile records that the store has set the key, which it does only once.
	negotiationFile = "set-negotiation"
	// negotiationCommits is how many commits a fetch may list before that is worth a setting.
	negotiationCommits = 64
)

// shortenNegotiation sets the key in a repository that has a remote, unless the user has chosen a value.
func (s *Store) shortenNegotiation() {
	if exists(s.local.Path, negotiationFile) {
		return
	}
	config, err := s.repo.Config()
	if err != nil || config.Get(negotiationKey) != "" || len(config.Section("remote")) == 0 {
		return
	}
	if _, err := s.repo.Git().Run("config", "--local", negotiationKey, "skipping"); err == nil {
		_ = s.local.Replace(negotiationFile, nil) // without it the setting only outlives the store
	}
}

// restoreNegotiation takes back what [Store.shortenNegotiation] did.
func (s *Store) restoreNegotiation() {
	if exists(s.local.Path, negotiationFile) {
		_, _ = s.repo.Git().Run("config", "--local", "--unset", negotiationKey, "^skipping$") // the user may have
	}
}
