package insight

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/workflow/record"
)

// fillStrings gives each stored string under a value a text of its own, and returns those texts.
func fillStrings(v reflect.Value, place string) (texts []string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString("<" + place + ">")
		return []string{v.String()}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return fillStrings(v.Elem(), place)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		return slices.Concat(fillStrings(v.Index(0), place+"[0]"), fillStrings(v.Index(1), place+"[1]"))
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() && field.Tag.Get("json") != "-" && field.Name != "Origin" {
				texts = append(texts, fillStrings(v.Field(i), place+"."+field.Name)...)
			}
		}
	default:
	}
	return texts
}

func TestEveryStringOfEveryRecordIsSearched(t *testing.T) {
	for _, r := range []record.Record{&record.Project{}, &record.Agent{}, &record.Clone{}, &record.Plan{ID: 1}, &record.Phase{ID: 1}, &record.Task{ID: 1}, &record.Note{ID: 1}, &record.Artifact{ID: 1}} {
		texts := fillStrings(reflect.ValueOf(r).Elem(), fmt.Sprintf("%T", r))
		data, err := jsonx.Indented(r)
		if err != nil {
			t.Fatal(err)
		}
		passages := documentOf(r.StorePath(), data).passages
		for _, text := range texts {
			if !slices.ContainsFunc(passages, func(p passage) bool { return strings.Contains(p.text, text) }) {
				t.Errorf("%s is not searched", text)
			}
		}
	}
}

func TestDocumentOf(t *testing.T) {
	const task, hash = "tasks/0/0/1.json", "69e337a7344424f66cef4f3156b19bc163d91818"
	for name, c := range map[string]struct {
		path, data string
		want       []string
	}{
		"main fields first": {task, `{"assignee":"ann","labels":["a","b"],"links":[{"value":"v","label":"l"}],"title":"T"}`, []string{"title=T", "labels=a\nb", "links=v\nl", "assignee=ann"}},
		"unknown fields":    {task, `{"later":[{"why":"a\u00e9\"b"},[["deep"]]],"env":{"API-KEY":1}}`, []string{"later.why=aé\"b", "later=deep", "env=API-KEY"}},
		"a repeated name":   {task, `{"title":"a","title":"b"}`, []string{"title=a", "title=b"}},
		"bookkeeping":       {task, `{"status":"done","work":{"commit":"` + hash + `"},"waived_at":"2027-01-02T07:01:28.566Z"}`, nil},
		"its look-alikes":   {task, `{"title":"done","why":"` + hash + `","status":"a sentence"}`, []string{"title=done", "why=" + hash, "status=a sentence"}},
		"a broken record":   {task, `{"title":"T"} and more`, []string{`content={"title":"T"} and more`}},
		"a cut record":      {task, `{"title":["T"`, []string{`content={"title":["T"`}},
		"an unknown file":   {"later/x.txt", "plain", []string{"content=plain", "path=later/x.txt"}},
	} {
		var got []string
		for _, p := range documentOf(c.path, []byte(c.data)).passages {
			got = append(got, p.field+"="+p.text)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
