package shell

import (
	"strings"

	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// Expand replaces {scope} in a template with a task's scope. Each path becomes one word to the shell, and
// never an option.
//
// Quotes directly around {scope} are dropped. Inside longer quotes, as in sh -c 'go test {scope}', a path
// that needs quoting is refused, since its quotes would close the template's.
func Expand(template string, scope []string) (string, error) {
	words := make([]string, len(scope))
	plain := true
	for i, token := range scope {
		token = record.CleanScope(token)
		if strings.ContainsAny(token[:1], "-+@") {
			token = "./" + token
		}
		word, err := quote(token)
		if err != nil {
			return "", err
		}
		words[i] = word
		plain = plain && word == token
	}
	const mark = record.ScopePlaceholder
	parts := strings.Split(template, mark)
	for i := 1; i < len(parts); i++ {
		before := strings.Join(parts[:i], "")
		q := openQuote(before)
		if q != "" && openQuote(strings.TrimSuffix(before, q)) == "" && strings.HasPrefix(parts[i], q) {
			parts[i-1] = strings.TrimSuffix(parts[i-1], q)
			parts[i] = parts[i][1:]
		} else if q != "" && !plain {
			return "", record.Invalid.Errorf(
				"the verify template has %s inside quotes, where the scope %q cannot be quoted safely", mark, scope).
				WithHint("%s, with %s outside of quotes", remedy.SetSetting("verify-template", "TEMPLATE"), mark)
		}
	}
	return strings.Join(parts, strings.Join(words, " ")), nil
}

// openQuote returns the quotation mark that a piece of a command leaves open, if any.
func openQuote(command string) (open string) {
	for i := 0; i < len(command); i++ {
		switch c := command[i : i+1]; {
		case c == `\` && open != "'":
			i++
		case c == open:
			open = ""
		case open == "" && (c == "'" || c == `"` || c == "`"):
			open = c
		}
	}
	return open
}
