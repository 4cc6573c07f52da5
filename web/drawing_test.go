package web

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

func TestThePageKeepsTheTokenOutOfItsAddress(t *testing.T) {
	alsoInFirefox(t, TestThePageKeepsTheTokenOutOfItsAddress)
	b, p := newTab(t), newProject(t)
	s := p.serveWritable()
	b = b.on(site{Server: &Server{URL: s.origin}, t: t, origin: s.origin}, "")
	b.shows("#banner", "This page can only read. To change things, open the address that the server printed.")
	b.eval(fmt.Sprintf("location.href = %q", s.URL))
	b.shows("#banner", "")
	b.await("location.href", s.origin+"/#/")
	b.reload()
	b.isAt("")
	b.shows("#live, #banner", "live", "")
}

func TestThePlaceIsKeptWhileAgentsClaim(t *testing.T) {
	b, p := newTab(t), newProject(t)
	p.plan(numbered(false, 60))
	b = b.on(p.serve(), "board")
	const card = "[data-key=task-25]"
	b.await("(scrollTo(0, 900), document.querySelector('"+card+"').focus({preventScroll: true}), scrollY)", "900")
	for _, id := range []string{"1", "2", "3", "25", "4"} {
		p.as("dev").run("task claim", "id="+id)
		b.counts("[data-key=in_progress] [data-key=task-"+id+"]", 1)
		b.await("document.activeElement.closest('[data-key]').dataset.key + ' at ' + scrollY", "task-25 at 900")
	}

	b.visit("task/30")
	b.await("scrollY", "0")
	b.back()
	b.isAt("board")
	b.await("document.activeElement.closest('[data-key]').dataset.key + ' at ' + scrollY", "task-25 at 900")
}

func TestTheMarkCopiedStaysWithItsCommand(t *testing.T) {
	b, p := newTab(t), newProject(t)
	p.plan(numbered(false, 3))
	p.as("dev").handOff("2")
	b = b.on(p.serve(), "")
	const copied = "stint task approve 2"
	b.await(fmt.Sprintf("[...document.querySelectorAll('.command')].find(c => c.textContent === %q).click()", copied), "undefined")
	p.as("dev").handOff("1")
	b.await("document.querySelector('#view').textContent.includes('stint task approve 1')", "true")
	b.shows(".command.copied", copied)
}

func TestBackBringsAFilterBackUnderTheCaret(t *testing.T) {
	b, p := newTab(t), newProject(t)
	p.plan(twoTasks)
	b = b.on(p.serve(), "board?q=first")
	b.visit("board?q=second")
	b.press("f")
	b.back()
	b.shows(".card .title", "First")
	b.await("document.querySelector('.filters [name=q]').value", "first")
}

func TestASuspendedServerShowsAsOffline(t *testing.T) {
	b, p := newTab(t), newProject(t)
	p.plan(twoTasks)
	s := p.serve()
	target, err := url.Parse(s.origin)
	must(t, err)
	var suspended atomic.Bool
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.FlushInterval = -1
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() { _ = recover() }() // which is how the proxy ends a stream that its client has left
		proxy.ServeHTTP(silenceable{w, r, &suspended}, r)
	}))
	t.Cleanup(func() {
		front.CloseClientConnections()
		_ = front.Config.Close()
	})
	b = b.on(site{Server: &Server{URL: front.URL}, t: t, origin: front.URL}, "board")
	b.shows("#live", "live")

	suspended.Store(true)
	b.shows("#live", "offline")
	b.await("document.querySelector('#banner').textContent.startsWith('Offline')", "true")
	b.shows(".card .title", "First", "Second")
	suspended.Store(false)
	b.shows("#live, #banner", "live", "")

	s.Stop()
	b.shows("#live", "offline")
	b.visit("timeline")
	b.await("document.querySelector('#view').textContent.includes('The server does not answer.')", "true")
}

// A silenceable keeps its connection open, and sends nothing, once it has met a suspension.
type silenceable struct {
	http.ResponseWriter
	request   *http.Request
	suspended *atomic.Bool
}

func (s silenceable) Write(data []byte) (int, error) {
	if s.suspended.Load() && strings.HasPrefix(s.request.URL.Path, "/api/") {
		<-s.request.Context().Done()
	}
	return s.ResponseWriter.Write(data)
}

func (s silenceable) Unwrap() http.ResponseWriter { return s.ResponseWriter }
