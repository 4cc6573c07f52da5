package client

import (
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/stint/stint/workflow/record"
)

// The clients' own messages, from the start of a line. They are tight, since a task may be about limits or logins.
var (
	limitMessage = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(ERROR: |Error: )?(` +
			`You['’]ve (hit|reached) your ([\w-]+ ){0,2}limit($|\.| ·| [∙•])` +
			`|Claude (AI )?usage limit reached($|[|.])` +
			`|(5-hour|Weekly|Session|Opus weekly) limit reached [·∙•]` +
			`|API Error: (429|529|Request rejected \(429\)|Repeated 529|Rate limit reached)` +
			`|exceeded retry limit, last status: 429` +
			`|(\[API Error: )?You have exhausted your (daily quota|capacity) on this model)`)
	})
	loginMessage = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(ERROR: |Error: )?(` +
			`(Not logged in|Invalid API key|OAuth token (revoked|has expired)|Login expired) · ` +
			`|(Failed to authenticate\. |Please run /login · )?API Error: 401` +
			`|Credit balance is too low$` +
			`|unexpected status 401 Unauthorized` +
			`|Quota exceeded\. Check your plan and billing details` +
			`|Your access token could not be refreshed` +
			`|Please set an Auth method in your ` +
			`|No authentication information found)`)
	})
)

// wellKnown returns the ending that a line stands for, if it is a real client's message of a limit or a lost login.
func wellKnown(line string) record.Ending {
	switch {
	case line == "":
	case limitMessage().MatchString(line):
		return record.Limited
	case loginMessage().MatchString(line):
		return record.LoggedOut
	}
	return ""
}

// What vendors' errors say. These are loose, since they are matched only against errors.
var (
	noCreditError = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)credit balance|insufficient[_ ](quota|credit|balance|funds)` +
			`|billing|payment required`)
	})
	limitError = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(rate|usage)[_ -]?limit|too many requests|overloaded|at capacity|high demand` +
			`|resource.exhausted|exhausted your|(your|current|daily) quota` +
			`|(status|error|http):? (429|529)\b|^(429|529) `)
	})
	loginError = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)unauthori[sz]ed|unauthenticated|authentication|ProviderAuthError|not logged in` +
			`|(invalid|incorrect|missing) (x-)?api.key|api.key (not valid|is missing)|(log|sign) ?in again` +
			`|(status|error|http):? 401\b`)
	})
	refusalError = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)content.?filter|(usage|content) polic|blocked due to|flagged (as|for)`)
	})
)

const statusOverloaded = 529

// ending returns the ending that a problem stands for, or "" if it is an ordinary failure.
func (p problem) ending() record.Ending {
	switch {
	case p.status == http.StatusUnauthorized || p.status == http.StatusPaymentRequired:
		return record.LoggedOut
	case p.message == "" && p.status == 0:
		return ""
	case wellKnown(p.message) != "":
		return wellKnown(p.message)
	// No credit can be a 429 too. But the text of a mere rate limit may mention billing.
	case noCreditError().MatchString(p.message) && !strings.Contains(strings.ToLower(p.message), "limit"):
		return record.LoggedOut
	case p.status == http.StatusTooManyRequests || p.status == statusOverloaded || limitError().MatchString(p.message):
		return record.Limited
	case loginError().MatchString(p.message):
		return record.LoggedOut
	case refusalError().MatchString(p.message):
		return record.Refused
	}
	return ""
}

// fail records that the vendor would not serve the agent, in the client's words.
func (t *turn) fail(ending record.Ending, cause string) {
	if t.outcome.Ending != "" {
		return
	}
	switch ending {
	case record.Limited:
		t.end(ending, "%s", withCause("a usage limit was reached", cause))
		if t.outcome.RetryAt.IsZero() {
			t.outcome.RetryAt = statedTime(cause, time.Now())
		}
	case record.LoggedOut:
		t.end(ending, "%s\nto mend it, %s", withCause("access was denied", cause), t.config.Name.cure())
	default:
		t.end(ending, "%s", withCause("the model declined", cause))
	}
}

// cure says how a person gets a client its access back.
func (n Name) cure() string {
	login := "log in to the client that the command starts"
	switch n {
	case Claude:
		login = "run `claude auth login`"
	case Codex, Copilot:
		login = "run `" + string(n) + " login`"
	case Gemini:
		login = "run `gemini` and sign in with /auth"
	case Opencode:
		login = "run `opencode auth login`"
	}
	return login + ", or check the key and the account's credit"
}
