package record

import (
	"cmp"
	"slices"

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
	s.MaxFiles = cmp.Or(s.MaxFiles, 5)
	s.MaxLines = cmp.Or(s.MaxLines, 200)
	if len(s.Dependencies) == 0 {
		s.Dependencies = []string{
			"**/*.{lock,lockb,lockfile}", "**/*[.-]lock.{json,yaml,hcl}", "**/go.{mod,sum,work,work.sum}",
			"**/{package,npm-shrinkwrap,composer,deno,vcpkg}.json", "**/{cargo,pyproject,libs.versions}.toml",
			"**/{requirements,constraints}*.{txt,in}",
			"**/requirements/*.{txt,in}",
			"**/setup.{py,cfg}",
			"**/{pipfile,gemfile,podfile,conanfile.*}",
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
			"**/*auth{,[!o]*,ori[sz]*}",
			"**/*{login,session,credential,secret,passw,jwt,oidc}*",
			"**/{,*[._-]}{token,tokens,acl,acls,iam,sso,saml}{,[._-]*}",
			"**/{keys,certs,crypto,security}",
			"**/*.{pem,key,crt,p12,pfx,jks,keystore}",
			"**/id_{rsa,ecdsa,ed25519}*",
			"**/.{env,env.*,netrc,npmrc,htaccess}",
			"**/*{payment,billing}*", "**/*{permission,rbac,access{,[_-]}control}*", "**/codeowners",
		}
	}
	return s
}

func (f *Faults) quick(s QuickSettings) {
	f.between("quick-max-files", s.MaxFiles, 0, maxSeq)
	f.between("quick-max-lines", s.MaxLines, 0, maxSeq)
	for _, glob := range slices.Concat(s.Dependencies, s.Contracts, s.Security) {
		f.inside("quick paths", glob)
		if !doublestar.ValidatePattern(glob) {
			f.Add("quick paths", "%.80q is not a valid glob", glob)
		}
	}
}
