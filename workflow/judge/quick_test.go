package judge

import (
	"strings"
	"testing"

	"github.com/stint/stint/workflow/record"
)

func TestTheQuickLaneKnowsSensitivePaths(t *testing.T) {
	for want, paths := range map[string]string{
		"dependencies": "go.mod tools/go.sum package.json web/package-lock.json pnpm-lock.yaml yarn.lock Cargo.toml Cargo.lock requirements-dev.txt Gemfile pom.xml app/build.gradle.kts A/A.csproj",
		"contracts":    "api/v1/users.go db/migrations/0001.py db/schema.rb user.schema.json openapi.yaml rpc/user.proto q.sql src/events/created.ts",
		"security": "auth/x.go src/AuthService.ts lib/oauth2.py authorize.rb pkg/authz/policy.go app/session_store.rb credentials.json tls/server.key .env .env.local " +
			"billing/invoice.go PaymentForm.tsx rbac.yaml access_control.py refresh_token.go .github/CODEOWNERS",
		"": "README.md AUTHORS docs/author.md src/tokenizer.go src/keyboard.go src/rapid.go schematic.svg clock.json block.go oracle.go environment.md",
	} {
		for _, path := range strings.Fields(paths) {
			var fired []string
			for _, row := range MeasureQuick((record.QuickSettings{}), []record.FileChange{{Path: path}}) {
				if !row.Passed {
					fired = append(fired, row.Row)
				}
			}
			if got := strings.Join(fired, ","); got != want {
				t.Errorf("%s fires %q, want %q", path, got, want)
			}
		}
	}
}
