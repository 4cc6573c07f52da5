package command

import (
	"os"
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
				err = checkSetting(table, key.String())
			}
			return Streamed{}, err
		}
		inert = append(inert, &stub)
	}
	return inert
}

// AnyValue stands for a placeholder, such as TASK, in a documented call.
const AnyValue = "1"

// checkSetting asks the real config get, which looks a key up before it looks for the store.
func checkSetting(table []*Command, key string) error {
	call := Call{Globals: Globals{DB: os.DevNull}}
	reply := call.Run(Find(table, "config get"), Args{"key": {key}})
	if strings.Contains(reply.Error, "there is no setting") {
		return reply.Code.Errorf("%s", reply.Error)
	}
	return nil
}
