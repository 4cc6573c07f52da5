package command

import (
	"reflect"
	"strings"
)

// Inert returns commands that read and check their input as these do, and then do nothing.
func Inert(table []*Command) (inert []*Command) {
	for _, cmd := range table {
		stub := *cmd
		stub.Hook = false
		stub.run = func(_ *Call, input any) (data any, err error) {
			if key := reflect.ValueOf(input).Elem().FieldByName("Key"); strings.HasPrefix(cmd.Path, "config ") && key.String() != AnyValue {
				_, err = findSetting(key.String())
			}
			return Streamed{}, err
		}
		inert = append(inert, &stub)
	}
	return inert
}

// AnyValue stands for a placeholder, such as TASK, in a documented call.
const AnyValue = "1"
