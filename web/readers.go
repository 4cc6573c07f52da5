package web

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"net/netip"
	"os"
	"sync"

	"github.com/stint/stint/internal/command"
)

// readers says who may read. Every account of a machine can reach its loopback, so reaching the port is not enough.
type readers struct {
	// anyone is set if the server was opened to other machines or to a proxy, whose users it cannot know.
	anyone bool
	// token admits whoever has it. A server that can tell its own account, and cannot write, needs none.
	token token
}

// readersFor returns the readers of a server that listens at an address. Whoever may write may also read.
func readersFor(call *command.Call, options Options, address net.Addr, write token) readers {
	r := readers{anyone: options.BindAny || len(options.AllowHosts) > 0, token: write}
	if r.anyone || r.token != "" {
		return r
	}
	_, err := socketOwner(endpointOf(address), netip.AddrPort{})
	if err != nil || call.Env("WSL_DISTRO_NAME") != "" { // under WSL, the browser's socket is one of Windows
		r.token = token(rand.Text())
	}
	return r
}

// only passes on the requests of those who may read.
func (rs readers) only(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if rs.anyone || rs.token.isIn(r) || r.Context().Value(ownAccountKey{}).(func() bool)() {
			next.ServeHTTP(w, r)
			return
		}
		refuseStranger(w, "this dashboard is only for the account that started it", "stint serve")
	})
}

type ownAccountKey struct{}

// withAccount lets the requests of a connection ask whether it is from this account, or from root, who can read
// the repository anyway. The system is asked at most once.
func withAccount(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, ownAccountKey{}, sync.OnceValue(func() bool {
		uid, err := socketOwner(endpointOf(conn.RemoteAddr()), endpointOf(conn.LocalAddr()))
		return err == nil && (uid == os.Geteuid() || uid == 0)
	}))
}

func endpointOf(address net.Addr) netip.AddrPort {
	at := address.(*net.TCPAddr).AddrPort()
	return netip.AddrPortFrom(at.Addr().Unmap(), at.Port())
}
