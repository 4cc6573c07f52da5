// Command genplugins writes stint's agent team as a Claude Code plugin and a
// Gemini CLI extension.
package main

import (
	"flag"
	"log"
	"strings"

	"github.com/stint/stint/scaffold"
)

func main() {
	out := flag.String("out", "dist/plugins", "the directory to write to")
	version := flag.String("version", "0.0.0", "the version in their manifests")
	flag.Parse()
	if err := scaffold.WriteBundles(*out, strings.TrimPrefix(*version, "v")); err != nil {
		log.Fatal(err)
	}
}
