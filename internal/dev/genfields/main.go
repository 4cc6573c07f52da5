// Genfields writes all that follows from the tags on the fields of record.Task.
// `go generate ./workflow/record` runs it, and the comment on that type explains the tags.
package main

import (
	"bytes"
	_ "embed"
	"go/format"
	"log"
	"os"
	"path/filepath"
	"text/template"
)

const generatedFile = "task_fields_gen.go"

//go:embed fields.tmpl
var source string

func main() {
	code, err := generate(".")
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(".", generatedFile), code, 0o644); err != nil {
		log.Fatal(err)
	}
}

// generate returns the code for the record package in dir.
func generate(dir string) ([]byte, error) {
	fields, err := readTask(dir)
	if err != nil {
		return nil, err
	}
	tmpl, err := template.New("fields").Funcs(template.FuncMap{"tag": func(s string) string { return "`" + s + "`" }}).Parse(source)
	if err != nil {
		return nil, err
	}
	var code bytes.Buffer
	if err := tmpl.Execute(&code, fields); err != nil {
		return nil, err
	}
	return format.Source(code.Bytes())
}
