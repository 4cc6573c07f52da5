package shell

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/stint/stint/internal/lib/lists"
)

const (
	masked = "***"
	// shortestSecret keeps values such as "1" and "true" from being masked wherever they occur.
	shortestSecret = 6
)

// escapes matches a terminal's colour codes and other control sequences.
var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[ -/]*[0-~])`)
})

// A mask makes output fit to be stored and shared.
type mask struct{ *strings.Replacer }

// newMask hides the values of an environment's secret-looking variables, and those in some secret files.
func newMask(env, files []string) mask {
	var secrets []string
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		if secretName(name) {
			secrets = append(secrets, strings.Split(value, "\n")...)
		}
		secrets = append(secrets, passwordIn(value))
	}
	for _, content := range files {
		for line := range strings.Lines(content) {
			value := valueOn(line)
			secrets = append(secrets, value, passwordIn(value))
		}
	}
	var forms []string
	for _, secret := range secrets {
		if secret = strings.TrimSpace(secret); len(secret) >= shortestSecret {
			forms = append(forms, formsOf(secret)...)
		}
	}
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // one may start another
	var pairs []string
	for _, form := range forms {
		pairs = append(pairs, form, masked)
	}
	return mask{strings.NewReplacer(pairs...)}
}

// formsOf returns a secret as programs commonly print it: as it is, in a URL, in JSON, and in base64.
func formsOf(secret string) []string {
	inQuery := url.QueryEscape(secret)
	quoted := strconv.Quote(secret)
	forms := []string{
		secret, inQuery, strings.ReplaceAll(inQuery, "+", "%20"), url.PathEscape(secret),
		strings.TrimPrefix(url.UserPassword("", secret).String(), ":"), quoted[1 : len(quoted)-1],
	}
	// base64 takes three bytes at a time, so the form depends on how many stand before the secret, as in
	// user:secret. A character at either end that shares its six bits with a neighbour is left out.
	for before := range 3 {
		shifted := append(make([]byte, before), secret...)
		start, end := (before*8+5)/6, len(shifted)*8/6
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
			forms = append(forms, encoding.EncodeToString(shifted)[start:end])
		}
	}
	return lists.SortedSet(forms)
}

// clean drops the colour codes first, since one may stand in the middle of a secret.
func (m mask) clean(output string) string {
	if strings.Contains(output, "\x1b") {
		output = escapes().ReplaceAllString(output, "")
	}
	return m.Replace(output)
}

func secretName(name string) bool {
	name = strings.ToUpper(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' || r == '.' })
	if len(words) == 0 || slices.Contains([]string{"FILE", "PATH", "DIR", "SOCK"}, words[len(words)-1]) {
		return false // it says where a secret is
	}
	inName := func(part string) bool { return strings.Contains(name, part) }
	isWord := func(word string) bool { return slices.Contains(words, word) }
	secretParts := []string{"TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "APIKEY", "AUTHORIZATION"}
	secretWords := []string{"KEY", "PASS", "PAT", "AUTH", "COOKIE", "DSN", "JWT", "BEARER", "WEBHOOK"}
	return slices.ContainsFunc(secretParts, inName) ||
		slices.ContainsFunc(secretWords, isWord) && !inName("GIT_CONFIG_KEY") ||
		strings.HasSuffix(name, "_PWD")
}

// passwordIn returns the password of a URL, or "".
func passwordIn(value string) string {
	address, err := url.Parse(value)
	if err != nil {
		return ""
	}
	password, _ := address.User.Password()
	return password
}

// valueOn returns the value on a line of a secret file, such as NAME=value or
// "name": "value". A line of any other form, as in a key, is a value itself.
func valueOn(line string) string {
	line = strings.TrimPrefix(strings.TrimSpace(line), "export ")
	at := strings.IndexAny(line, "=:")
	if strings.HasPrefix(line, "#") {
		return ""
	}
	if at < 0 || strings.HasPrefix(line[at:], "://") || strings.Trim(line[at:], "=") == "" && len(line) > 20 {
		return line
	}
	value := strings.TrimSpace(line[at+1:])
	if value != "" && strings.ContainsAny(value[:1], `"'`) {
		quoted, _, _ := strings.Cut(value[1:], value[:1])
		return quoted
	}
	value, _, _ = strings.Cut(value, " #")
	return value
}
