package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// QuickSettings bound the change that may skip planning and review. A zero
// field has its default.
type QuickSettings struct {
	MaxFiles int `json:"max_files,omitempty"`
	MaxLines int `json:"max_lines,omitempty"`
	// These are globs. Each names files, or directories with all below them, in any letter case.
	Dependencies []string `json:"dependency_paths,omitempty"`
	Contracts    []string `json:"contract_paths,omitempty"`
	Security     []string `json:"security_paths,omitempty"`
}

// OrDefaults fills in what is not set.
func (s QuickSettings) OrDefaults() QuickSettings {
	s.MaxFiles, s.MaxLines = cmp.Or(s.MaxFiles, 5), cmp.Or(s.MaxLines, 200)
	if len(s.Dependencies) == 0 {
		s.Dependencies = []string{
			"**/*.{lock,lockb,lockfile}", "**/*[.-]lock.{json,yaml,hcl}", "**/go.{mod,sum,work,work.sum}",
			"**/{package,npm-shrinkwrap,composer,deno,vcpkg}.json", "**/{cargo,pyproject,libs.versions}.toml",
			"**/{requirements,constraints}*.{txt,in}", "**/requirements/*.{txt,in}", "**/setup.{py,cfg}", "**/{pipfile,gemfile,podfile,conanfile.*}",
			"**/{pom.xml,build.sbt,mix.exs,pubspec.yaml,package.swift,package.resolved,packages.config,directory.packages.props}",
			"**/*.{gradle,gradle.kts,csproj,fsproj,gemspec,cabal}", "**/.gitmodules",
		}
	}
	if len(s.Contracts) == 0 {
		s.Contracts = []string{
			"**/{api,apis,migrate,migration,migrations,alembic,events}", "**/{,*[._-]}{schema,schemas}{,[._-]*}",
			"**/*{openapi,swagger,asyncapi}*", "**/*.{sql,proto,graphql,gql,avsc,thrift,prisma,wsdl,xsd}",
		}
	}
	if len(s.Security) == 0 {
		s.Security = []string{
			"**/*auth{,[!o]*,ori[sz]*}", "**/*{login,session,credential,secret,passw,jwt,oidc}*", "**/{,*[._-]}{token,tokens,acl,acls,iam,sso,saml}{,[._-]*}",
			"**/{keys,certs,crypto,security}", "**/*.{pem,key,crt,p12,pfx,jks,keystore}", "**/id_{rsa,ecdsa,ed25519}*", "**/.{env,env.*,netrc,npmrc,htaccess}",
			"**/*{payment,billing}*", "**/*{permission,rbac,access{,[_-]}control}*", "**/codeowners",
		}
	}
	return s
}

func (f *Faults) quick(s QuickSettings) {
	f.between("quick-max-files", s.MaxFiles, 0, maxSeq)
	f.between("quick-max-lines", s.MaxLines, 0, maxSeq)
	for _, glob := range slices.Concat(s.Dependencies, s.Contracts, s.Security) {
		if f.inside("quick paths", glob); !doublestar.ValidatePattern(glob) {
			f.Add("quick paths", "%.80q is not a valid glob", glob)
		}
	}
}

// ConfigureQuick changes the named one of the quick lane's settings.
func (tx *Tx) ConfigureQuick(setting string, change func(*QuickSettings)) error {
	return tx.configure(setting, func(p *Project) { change(&p.Quick) })
}

// A QuickRow is one of the quick lane's thresholds, with what a change measures against it.
type QuickRow struct {
	Row      string `json:"row"`
	Measured int    `json:"measured"`
	Limit    int    `json:"limit"`
	Passed   bool   `json:"passed"`
	// Paths are the changed files that a path rule matched.
	Paths []string `json:"paths,omitempty"`
}

// Measure holds a change against the five thresholds.
func (s QuickSettings) Measure(changes []FileChange) []QuickRow {
	s = s.OrDefaults()
	var lines LineCounts
	for _, change := range changes {
		lines.Add(change.LineCounts)
	}
	rows := []QuickRow{
		{Row: "files", Measured: len(changes), Limit: s.MaxFiles},
		{Row: "lines", Measured: lines.Churn(), Limit: s.MaxLines},
		pathRow("dependencies", s.Dependencies, changes),
		pathRow("contracts", s.Contracts, changes),
		pathRow("security", s.Security, changes),
	}
	for i := range rows {
		rows[i].Passed = rows[i].Measured <= rows[i].Limit
	}
	return rows
}

func pathRow(name string, globs []string, changes []FileChange) QuickRow {
	row, folded := QuickRow{Row: name}, each(globs, strings.ToLower)
	for _, change := range changes {
		paths := change.Paths()
		if at := slices.IndexFunc(paths, func(path string) bool { return InScope(folded, strings.ToLower(path)) }); at >= 0 {
			row.Measured, row.Paths = row.Measured+1, append(row.Paths, paths[at])
		}
	}
	return row
}

// QuickRefusal names every row that fired and what it measured. It returns nil if none did.
func QuickRefusal(rows []QuickRow) *Error {
	var fired []string
	for _, row := range rows {
		switch {
		case row.Passed:
		case row.Paths != nil:
			fired = append(fired, fmt.Sprintf("%s: %d changed (%s), and the limit is 0", row.Row, row.Measured, joinSome(row.Paths, ", ", 5)))
		default:
			fired = append(fired, fmt.Sprintf("%s: %d changed, and the limit is %d", row.Row, row.Measured, row.Limit))
		}
	}
	if fired == nil {
		return nil
	}
	return Invalid.Errorf("the change is not for the quick lane: %s", strings.Join(fired, "; ")).
		WithHint("plan it and have it reviewed: stint plan create --title TITLE")
}
