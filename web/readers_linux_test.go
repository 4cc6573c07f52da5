package web

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// statusForStranger makes a request on a socket that belongs to another account.
func (s site) statusForStranger(path, token string) int {
	s.t.Helper()
	const nobody = 65534
	runtime.LockOSThread() // the account for new files and sockets is the thread's
	defer runtime.UnlockOSThread()
	must(s.t, unix.Setfsuid(nobody))
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.origin, "http://"))
	must(s.t, unix.Setfsuid(0))
	must(s.t, err)
	defer conn.Close()
	_, err = fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n", path, token)
	must(s.t, err)
	reply, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // a stream's has no end
	must(s.t, err)
	return reply.StatusCode
}

func TestAnotherAccountReadsOnlyIfItIsLetIn(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can act as another account")
	}
	t.Parallel()
	p := newProject(t)
	plain, writable := p.serve(), p.serveWritable()
	equal(t, "the plain address", plain.URL, plain.origin)
	for _, path := range []string{"/api/status", "/api/tasks", "/api/session", "/api/stream"} {
		equal(t, "a stranger's "+path, plain.statusForStranger(path, ""), http.StatusUnauthorized)
		equal(t, "with a wrong token", writable.statusForStranger(path, "wrong"), http.StatusUnauthorized)
		equal(t, "with the token", writable.statusForStranger(path, writable.token()), http.StatusOK)
	}
	for _, options := range []Options{{BindAny: true}, {AllowHosts: []string{"board.example.com"}}} {
		options.Bind = "127.0.0.1:0"
		equal(t, fmt.Sprint("with ", options), p.serveWith(options).statusForStranger("/api/status", ""), http.StatusOK)
	}
}

func TestTheSystemTellsWhoseConnectionItIs(t *testing.T) {
	t.Parallel()
	for _, bind := range []string{"127.0.0.1:0", "[::1]:0"} {
		listener, err := net.Listen("tcp", bind)
		if err != nil { // not every machine has IPv6
			continue
		}
		defer listener.Close()
		conn, err := net.Dial("tcp", listener.Addr().String())
		must(t, err)
		at, peer := endpointOf(conn.LocalAddr()), endpointOf(conn.RemoteAddr())
		uid, err := socketOwner(at, peer)
		must(t, err)
		equal(t, "the owner at "+bind, uid, os.Geteuid())
		must(t, conn.Close())
		_, err = socketOwner(peer, peer)
		equal(t, "a listener passes for a connection", err == nil, false)
	}
}

func TestWhereAccountsCannotBeToldTheAddressHasATokenThatOnlyReads(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can act as another account")
	}
	t.Parallel()
	call := newProject(t).call()
	call.Getenv = func(name string) string { return map[string]string{"WSL_DISTRO_NAME": "Debian"}[name] }
	server, err := Start(call, Options{Bind: "127.0.0.1:0"})
	must(t, err)
	defer server.Stop()
	origin, _, _ := strings.Cut(server.URL, "/#")
	s := site{server, t, origin}
	equal(t, "a read without it", s.statusForStranger("/api/status", ""), http.StatusUnauthorized)
	equal(t, "a read with it", s.statusForStranger("/api/status", s.token()), http.StatusOK)
	equal(t, "a transcript", s.statusForStranger("/api/attempts/a/transcript", s.token()), http.StatusUnauthorized)
	status, _ := s.post("task/create", `{"title": "One"}`)
	equal(t, "a write", status, http.StatusMethodNotAllowed)
}
