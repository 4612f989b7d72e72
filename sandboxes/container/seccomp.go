package container

import (
	"encoding/binary"
	"sync"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

func refuse(errno uint32) seccomp.Action { return seccomp.ActionErrno | seccomp.Action(errno) }

var policy = seccomp.Policy{DefaultAction: seccomp.ActionAllow, Syscalls: []seccomp.SyscallGroup{
	// The server's keyring is in no namespace, System V objects hold memory that no process is charged for,
	// and the rest is a large part of the kernel that office work has no use for.
	{Action: refuse(uint32(unix.ENOSYS)), Names: []string{
		"keyctl", "add_key", "request_key", "shmget", "msgget", "semget",
		"bpf", "perf_event_open", "userfaultfd", "io_uring_setup", "ptrace", "syslog",
	}},
	// A disk is then filled no faster than it can be written, which the watchdog keeps up with.
	{Action: refuse(uint32(unix.EOPNOTSUPP)), Names: []string{"fallocate"}},
	// A virtual machine's sockets to its host pass by the network namespace.
	{Action: refuse(uint32(unix.EAFNOSUPPORT)), NamesWithCondtions: []seccomp.NameWithConditions{
		{Name: "socket", Conditions: seccomp.ArgumentConditions{{Operation: seccomp.GreaterThan, Value: unix.AF_NETLINK}}},
	}},
}}

// filter is the compiled policy. It is empty when it cannot be made, and bubblewrap then refuses to start.
var filter = sync.OnceValue(func() []byte {
	native, archErr := arch.GetInfo("")
	program, err := policy.Assemble()
	if archErr != nil || err != nil {
		return nil
	}
	// The library lets calls of another architecture through, such as 32-bit ones.
	const archOffset = 4
	raw, err := bpf.Assemble(append([]bpf.Instruction{
		bpf.LoadAbsolute{Off: archOffset, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(native.ID), SkipTrue: 1},
		bpf.RetConstant{Val: uint32(seccomp.ActionKillProcess)},
	}, program...))
	if err != nil {
		return nil
	}
	compiled, _ := binary.Append(nil, binary.NativeEndian, raw) // the instructions have a fixed size
	return compiled
})
