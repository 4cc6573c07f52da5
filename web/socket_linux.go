package web

import (
	"encoding/binary"
	"errors"
	"net/netip"

	"golang.org/x/sys/unix"
)

// A socketID, a socketQuery and a socketAnswer are inet_diag_sockid, inet_diag_req_v2 and inet_diag_msg in
// sock_diag(7). The last two start with netlink's header.
type socketID struct {
	Port, PeerPort       [2]byte
	Address, PeerAddress [16]byte
	Interface            uint32
	Cookie               uint64
}

type socketQuery struct {
	Header           unix.NlMsghdr
	Family, Protocol uint8
	_                [6]byte
	ID               socketID
}

type socketAnswer struct {
	Header     unix.NlMsghdr
	_          [4]byte
	ID         socketID
	_          [12]byte
	UID, Inode uint32
}

// socketOwner returns the account whose TCP socket is at an address and connected to a peer. With the zero peer it
// is the one that listens there. The kernel looks up just that socket, where /proc/net/tcp would list them all.
func socketOwner(at, peer netip.AddrPort) (uid int, _ error) {
	query := socketQuery{Family: unix.AF_INET6, Protocol: unix.IPPROTO_TCP}
	if at.Addr().Is4() {
		query.Family = unix.AF_INET
	}
	query.Header = unix.NlMsghdr{Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	query.Header.Len = uint32(binary.Size(query))
	query.ID.Cookie = ^uint64(0) // any
	binary.BigEndian.PutUint16(query.ID.Port[:], at.Port())
	binary.BigEndian.PutUint16(query.ID.PeerPort[:], peer.Port())
	copy(query.ID.Address[:], at.Addr().AsSlice())
	copy(query.ID.PeerAddress[:], peer.Addr().AsSlice())
	answer, err := askKernel(query)
	if err != nil {
		return 0, err
	}
	// In place of a connection that is gone the kernel gives a listener, and it says that root has a closed socket.
	if answer.Header.Type != unix.SOCK_DIAG_BY_FAMILY || answer.ID.PeerPort != query.ID.PeerPort || answer.Inode == 0 {
		return 0, errors.New("there is no such socket")
	}
	return int(answer.UID), nil
}

func askKernel(query socketQuery) (answer socketAnswer, _ error) {
	request, err := binary.Append(nil, binary.NativeEndian, query)
	if err != nil {
		return answer, err
	}
	// The answer is there as soon as the request is written, so nothing waits.
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return answer, err
	}
	defer unix.Close(fd)
	if _, err := unix.Write(fd, request); err != nil {
		return answer, err
	}
	reply := make([]byte, binary.Size(answer))
	n, err := unix.Read(fd, reply)
	if err != nil {
		return answer, err
	}
	_, err = binary.Decode(reply[:n], binary.NativeEndian, &answer)
	return answer, err
}
