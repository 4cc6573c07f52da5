package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/net/websocket"
)

// bidiOrigin is what the client calls itself. The library must send an origin, and Firefox be told to take it.
const bidiOrigin = "http://127.0.0.1"

// An object is the parameters of a command of WebDriver BiDi: https://www.w3.org/TR/webdriver-bidi/.
type object = map[string]any

// A message is the reply to a command, or an event.
type message struct {
	ID      int64
	Error   string
	Message string
	Result  json.RawMessage
	Params  json.RawMessage
}

// A bidi is a connection to a browser.
type bidi struct {
	socket *websocket.Conn
	lastID atomic.Int64
	// waiting has a channel for the reply to each command that is under way, by its id.
	waiting sync.Map
	closed  chan struct{}
}

func dialBiDi(address string, onEvent func(params json.RawMessage)) (*bidi, error) {
	socket, err := websocket.Dial(address+"/session", "", bidiOrigin)
	if err != nil {
		return nil, err
	}
	b := &bidi{socket: socket, closed: make(chan struct{})}
	go b.listen(onEvent)
	return b, nil
}

func (b *bidi) listen(onEvent func(json.RawMessage)) {
	defer close(b.closed)
	for {
		var m message
		if websocket.JSON.Receive(b.socket, &m) != nil {
			return
		}
		if m.Params != nil {
			onEvent(m.Params)
		} else if replies, found := b.waiting.Load(m.ID); found {
			replies.(chan message) <- m
		}
	}
}

// call sends a command, and decodes its result unless that is nil.
func (b *bidi) call(ctx context.Context, method string, params object, result any) error {
	id, replies := b.lastID.Add(1), make(chan message, 1)
	b.waiting.Store(id, replies)
	defer b.waiting.Delete(id)
	if err := websocket.JSON.Send(b.socket, object{"id": id, "method": method, "params": params}); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return fmt.Errorf("%s: %w", method, ctx.Err())
	case <-b.closed:
		return errors.New("the browser has gone")
	case reply := <-replies:
		if reply.Error != "" {
			return fmt.Errorf("%s: %s: %s", method, reply.Error, reply.Message)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(reply.Result, result)
	}
}
