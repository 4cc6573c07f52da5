package mcpserver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stint/stint/internal/lib/jsonx"
)

// stdio returns a transport that answers a malformed line with an error and goes on. The SDK's own ends at one.
func stdio(in io.Reader, out io.Writer) mcp.Transport {
	replies := &lockedWriter{out: out}
	valid, pipe := io.Pipe()
	go func() { pipe.CloseWithError(passValid(bufio.NewReader(in), pipe, replies)) }()
	return &mcp.IOTransport{Reader: valid, Writer: replies, MaxLineLength: -1} // readLine has the limit
}

// passValid copies the lines that are messages to valid, and answers the others, until the input ends.
func passValid(in *bufio.Reader, valid, replies io.Writer) error {
	for {
		line, readErr := readLine(in)
		var err error
		if fault := faultOf(line); fault != nil {
			_, err = replies.Write(errorReply(line, fault))
		} else if message := bytes.TrimSpace(line); len(message) > 0 {
			_, err = valid.Write(append(message, '\n'))
		}
		if err != nil {
			return err
		}
		if readErr != nil {
			return readErr
		}
	}
}

// readLine reads a whole line, but stops keeping it once it is over the limit.
func readLine(in *bufio.Reader) (line []byte, _ error) {
	for {
		part, err := in.ReadSlice('\n')
		if len(line) <= mcp.DefaultMaxLineLength {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimPrefix(line, []byte("\uFEFF")), err
		}
	}
}

// faultOf returns nil for a line that is one message, or blank.
func faultOf(line []byte) *jsonrpc.Error {
	invalid := func(why string) *jsonrpc.Error {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "invalid request: " + why}
	}
	switch {
	case len(line) > mcp.DefaultMaxLineLength:
		return invalid(fmt.Sprintf("the line is over %d MB", mcp.DefaultMaxLineLength>>20))
	case len(bytes.TrimSpace(line)) == 0:
		return nil
	case !json.Valid(line):
		return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "parse error: the line is not JSON"}
	}
	if _, err := jsonrpc.DecodeMessage(line); err != nil {
		return invalid("a line must be one JSON-RPC 2.0 message")
	}
	return nil
}

// errorReply answers a line, under its id if it has a usable one.
func errorReply(line []byte, fault *jsonrpc.Error) []byte {
	var request struct {
		ID json.RawMessage `json:"id"`
	}
	if json.Unmarshal(line, &request) != nil || len(request.ID) == 0 || !bytes.ContainsAny(request.ID[:1], `"`+digits) {
		request.ID = json.RawMessage("null")
	}
	body, _ := jsonx.Marshal(fault) // a number and a string always encode
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":%s}`+"\n", request.ID, body)
}

// A lockedWriter keeps the lines of several writers apart.
type lockedWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *lockedWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(line)
}

func (*lockedWriter) Close() error { return nil }
