package shell

import (
	"strings"
	"testing"
)

func TestMaskHidesSecretsAndNothingElse(t *testing.T) {
	m := newMask([]string{
		"API_TOKEN=token-value", "aws_secret_access_key=lower-case",
		"DEPLOY_KEY=first-line\nsecond-line", "DATABASE_URL=postgres://app:in-a-url@db/app",
		"LONG_TOKEN=token-value-and-more", "USE_AUTH=true", "GIT_AUTHOR_NAME=Someone",
		"TOKEN_FILE=/etc/a-file", "PWD=/a/directory", "KEYBOARD=qwertz",
	}, []string{
		"# a-comment\r\nPLAIN=in-a-file # why\r\nexport QUOTED='with spaces'\nPADDED=YmFzZTY0Cg==\n",
		"{\n  \"key\": \"in-json\",\n}", "a-whole-line\n",
	})
	for _, secret := range []string{
		"token-value", "lower-case", "first-line", "second-line", "in-a-url",
		"token-value-and-more", "token\x1b[1;31m-value",
		"in-a-file", "with spaces", "YmFzZTY0Cg==", "in-json", "a-whole-line",
	} {
		if got := m.clean("<" + secret + ">"); got != "<***>" {
			t.Errorf("%q became %q", secret, got)
		}
	}
	const plain = "true Someone /etc/a-file /a/directory qwertz a-comment postgres"
	if got := m.clean(plain); got != plain {
		t.Errorf("%q became %q", plain, got)
	}
}

func TestMaskHidesAnEncodedSecret(t *testing.T) {
	m := newMask([]string{`API_TOKEN=p@ss "w/rd"?>>`}, nil)
	for printed, want := range map[string]string{
		"?t=p%40ss+%22w%2Frd%22%3F%3E%3E&": "?t=***&",
		"/p%40ss%20%22w%2Frd%22%3F%3E%3E/": "/***/",
		`{"t":"p@ss \"w/rd\"?>>"}`:         `{"t":"***"}`,
		"cEBzcyAidy9yZCI/Pj4=":             "***4=",
		"Basic Ym9iOnBAc3MgIncvcmQiPz4+":   "Basic Ym9iOn***",
		"dXNlcjpwQHNzICJ3L3JkIj8-Pg==":     "dXNlcjp***g==",
	} {
		if got := m.clean(printed); got != want {
			t.Errorf("%q became %q, want %q", printed, got, want)
		}
	}
}

func TestTheCutOfAnOutputSplitsNoSecret(t *testing.T) {
	const secret = "a-secret-of-some-length"
	o := &output{limit: 10}
	for _, part := range []string{strings.Repeat("x", 1<<20), secret[:5], secret[5:] + "!"} {
		if _, err := o.Write([]byte(part)); err != nil {
			t.Fatal(err)
		}
	}
	if got, truncated := o.end(newMask([]string{"SECRET=" + secret}, nil)); got != "xxxxxx***!" || !truncated {
		t.Errorf("the end is %q, truncated %v", got, truncated)
	}
}
