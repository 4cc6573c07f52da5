package coverage_test

import (
	"strings"
	"testing"

	"github.com/stint/stint/land/coverage"
)

const lcov = "TN:\nSF:a.js\nDA:1,3\nDA:2,0\nDA:3,0,checksum\nDA:4,1e+21\nLF:4\nLH:2\nend_of_record\n"
const profile = "mode: count\na.go:1.1,2.2 3 5\na.go:3.1,4.2 1 0\n"

func TestReadCoverage(t *testing.T) {
	for name, c := range map[string]struct {
		report         string
		covered, total int
	}{
		"lcov":                     {lcov, 2, 4},
		"lcov with CRLF":           {strings.ReplaceAll(lcov, "\n", "\r\n"), 2, 4},
		"two tests of one file":    {lcov + "SF:a.js\nDA:1,0\nDA:2,1\nend_of_record\n", 3, 4},
		"a summary without lines":  {"SF:a.js\nLF:10\nLH:7\nend_of_record", 7, 10},
		"go":                       {profile, 3, 4},
		"go with CRLF and a blank": {"\r\n" + strings.ReplaceAll(profile, "\n", "\r\n"), 3, 4},
		"two go profiles in one":   {profile + "mode: count\na.go:3.1,4.2 1 1\n", 4, 4},
	} {
		got, err := coverage.Read("report", c.report)
		if err != nil || got.Covered != c.covered || got.Total != c.total {
			t.Errorf("%s: got %+v, %v; want %d of %d", name, got, err, c.covered, c.total)
		}
	}
	for _, report := range []string{
		"", "all tests pass", "mode: set\n", "mode: set\na.go:1", "SF:a.js\nDA:1,1\n", "DA:1,1\n",
		"SF:a\nDA:x\nend_of_record", "<coverage/>",
	} {
		if got, err := coverage.Read("report", report); err == nil {
			t.Errorf("%q was read as %+v", report, got)
		}
	}
}

func FuzzReadCoverage(f *testing.F) {
	const huge = "9223372036854775807"
	for _, seed := range []string{
		lcov, profile, "SF:a\nLF:10\nLH:-7\nend_of_record", "mode: set\na.go:1.1,2.2 -3 1\n",
		"SF:a\nLF:" + huge + "\nend_of_record\nSF:b\nLF:2\nLH:2\nend_of_record",
		"mode: set\na.go:1.1,2.2 " + huge + " 0\na.go:3.1,4.2 2 1\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, report string) {
		c, err := coverage.Read("report", report)
		if err == nil && (c.Total <= 0 || c.Covered < 0 || c.Covered > c.Total || c.Percent < 0 || c.Percent > 100) {
			t.Errorf("%q was read as %+v", report, c)
		}
	})
}
